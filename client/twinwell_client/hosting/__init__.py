"""One visit to a server (`stay`), and starting a server of our own if we host (`launcher`)."""
