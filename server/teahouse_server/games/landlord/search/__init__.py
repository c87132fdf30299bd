"""Either Dou Dizhu in a form that is quick to search, and the exact solver."""
