"""Files, pages and images become located passages."""
