// Only its MIME type matters.
void 0;
