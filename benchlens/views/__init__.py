"""From the marts to what people read: finished charts, and findings in sentences."""
