// Print the rows of each query, as Evidence's connector returns them: read.cjs FILE QUERY...
const runQuery = require("@evidence-dev/duckdb");

(async () => {
  const [filename, ...queries] = process.argv.slice(2);
  for (const query of queries) {
    const result = await runQuery(query, { filename });
    const rows = [];
    for await (const batch of result.rows()) rows.push(...batch);
    console.log(JSON.stringify(rows));
  }
})();
