"use strict";

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function embed(element, spec) {
  const rows = Object.values(spec.datasets ?? {}).reduce((sum, data) => sum + data.length, 0);
  // The menu's "open in editor" would send the data to a website.
  return vegaEmbed(element, spec, { actions: false, renderer: rows > 3000 ? "canvas" : "svg" });
}

function describe(cell) {
  const names = cell.benchmark_a + " and " + cell.benchmark_b + ": ";
  if (cell.spearman === null) return names + "no correlation (" + cell.reason + ").";
  const interval = cell.ci_low === null ? "" : ` (${cell.ci_low.toFixed(2)} to ${cell.ci_high.toFixed(2)})`;
  const within = ["base", "chat"]
    .filter((type) => cell["spearman_" + type] !== null)
    .map((type) => ` Among ${type} models: ${cell["spearman_" + type].toFixed(2)}.`);
  return `${names}ρ = ${cell.spearman.toFixed(2)}${interval} on ${cell.n_models} models.${within.join("")}`;
}

async function showPair(figure, pairs, cell) {
  const [a, b] = [cell.benchmark_a, cell.benchmark_b].map((name) => {
    const [, higherIsBetter, places, scores] = pairs.scores.find((row) => row[0] === name);
    const title = name + (higherIsBetter ? "" : " (lower is better)");
    return { title, scores: new Map(places.map((place, index) => [place, scores[index]])) };
  });
  const points = [...a.scores.keys()].filter((place) => b.scores.has(place)).map((place) => ({
    model: pairs.models[place][0],
    model_type: pairs.models[place][1] ?? "unknown",
    x: a.scores.get(place),
    y: b.scores.get(place),
  }));
  const spec = structuredClone(pairs.scatter);
  spec.datasets = { points };
  spec.encoding.x.axis.title = a.title;
  spec.encoding.y.axis.title = b.title;
  figure.querySelector("figcaption").textContent = describe(cell);
  figure.scatter?.finalize();
  const holder = figure.querySelector(".scatter");
  holder.replaceChildren();
  if (points.length) figure.scatter = await embed(holder, spec);
  figure.querySelector(".pair").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

async function draw(figure) {
  figure.dataset.state = "drawing";
  const { view } = await embed(figure.querySelector(".chart"), await unpack(figure.dataset.spec));
  if (figure.dataset.pairs) {
    const pairs = await unpack(figure.dataset.pairs);
    view.addEventListener("click", (_, item) => {
      if (item?.datum?.n_models !== undefined) showPair(figure, pairs, item.datum);
    });
  }
  figure.dataset.state = "drawn";
}

async function drawVisible() {
  for (const figure of document.querySelectorAll("figure")) {
    if (!figure.dataset.state && !figure.closest("[hidden]")) await draw(figure);
  }
}

document.getElementById("cohort")?.addEventListener("change", ({ target }) => {
  for (const part of document.querySelectorAll("[data-cohort]")) {
    part.hidden = part.dataset.cohort !== target.value;
  }
  drawVisible();
});
drawVisible();
