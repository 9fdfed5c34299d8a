/* Exported by Backprop. It is C99; link it with -lm, and do not compile it with -ffast-math.
 *
 * @name@_predict answers one row. It keeps no state, and needs @stack@ bytes of stack for its
 * values. An array that has no items below may be a null pointer.
 *
 * numbers, with NAN for a missing one:
@numbers@
 * texts, in UTF-8, with "" or a null pointer for a missing one:
@texts@
 * answers receives:
@answers@
 * labels, for a model of classes and unless it is a null pointer, receives each target's label.
 */
#include <math.h>

void @name@_predict(
    const double *numbers, const char *const *texts, double *answers, const char **labels);

@tables@void @name@_predict(
    const double *numbers, const char *const *texts, double *answers, const char **labels) {
  (void) numbers;
  (void) texts;
  (void) labels;
@body@}
