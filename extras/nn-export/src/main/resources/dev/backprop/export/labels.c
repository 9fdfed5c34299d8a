struct label {
  const char *text;
  long code;
};

static const char *past_padding(const char *text) {
  while (*text && (unsigned char) *text <= ' ') text++;
  return text;
}

/* A label that training did not see has no code, and then counts as an average one. */
static double code_of(const char *text, const struct label *known, long count) {
  const char *start = past_padding(text ? text : "");
  for (long i = 0; i < count; i++) {
    const char *given = start, *label = known[i].text;
    while (*label && *label == *given) label++, given++;
    if (!*label && !*past_padding(given)) return (double) known[i].code;
  }
  return (double) NAN;
}

