"""Meeting → Markdown and PDF. Code writes the report from the record; no model does."""
