// Rebuilds terms with other terms in the place of variables.
#include "prove/terms/term.h"

// NONE if it is still to be found.
static Term known_image(const Substitution *substitution, Term term) {
  Node node = node_of(substitution->terms, term);
  return node.op == T_CONSTANT || (substitution->is_of_choices && !node.has_choice)
             ? term
             : map_get(&substitution->images, term);
}

static Term evaluated(Terms *terms, Term term) {
  Node node = node_of(terms, term);
  uint64_t operands[3];
  for (int i = 0; i < 3; i++) {
    if (node.is_wide || !is_constant(terms, node.operands[i]))
      return term;
    operands[i] = node_of(terms, node.operands[i]).detail;
  }
  return term_constant(terms, node.width, node_value(terms, &node, operands[0], operands[1], operands[2]));
}

Term substitute(Substitution *substitution, Term root) {
  Terms *terms = substitution->terms;
  TermVec pending = {0};
  while (known_image(substitution, root) == NONE) {
    Term term = pending.count ? LAST(&pending) : root, images[3], missing = NONE;
    Node node = node_of(terms, term);
    for (int i = 0; i < 3; i++)
      missing =
          (images[i] = known_image(substitution, node.operands[i])) == NONE ? node.operands[i] : missing;
    if (missing != NONE) {
      PUSH(terms->arena, &pending, missing);
      continue;
    }
    Term image = node.op == T_VARIABLE
                     ? substitution->image_of(substitution, term)
                     : term_make(terms, node.op, node.width, images[0], images[1], images[2], node.detail);
    if (substitution->evaluates && node.op >= FIRST_UNINTERPRETED)
      image = evaluated(terms, image);
    map_put(terms->arena, &substitution->images, term, image);
    pending.count -= pending.count > 0;
  }
  return known_image(substitution, root);
}
