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
  /* First as it is written. Then in lower case, but labels of one or two letters may differ by case. */
  for (int lower = 0; lower < 2; lower++) {
    for (long i = 0; i < count; i++) {
      const char *given = start, *label = known[i].text;
      while (*label && *label == (lower && *given >= 'A' && *given <= 'Z' ? *given - 'A' + 'a' : *given)) {
        label++, given++;
      }
      if (!*label && !*past_padding(given) && (!lower || given - start > 2)) return (double) known[i].code;
    }
  }
  return (double) NAN;
}

