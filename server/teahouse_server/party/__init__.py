"""The Bo Bing party that an admin organises at run time. The database holds it, and one server runs it."""
