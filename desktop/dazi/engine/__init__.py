"""Turn-taking. It joins the steps, takes commands and emits events."""
