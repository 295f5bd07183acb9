// Only its MIME type matters.
