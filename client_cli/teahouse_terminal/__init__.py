"""The terminal client. It shows what the server says and sends what is typed; it holds no rules."""
