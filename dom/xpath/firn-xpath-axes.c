/* SPDX-License-Identifier: MIT */

/* Walking the thirteen axes. */

#include "xpath/firn-xpath-run-private.h"

typedef struct
{
  FirnXPathRun *run;
  const FirnXPathStep *step;
  guint types;
  guint64 sieve;
  FirnXPathBoundName name; /* a copy, since a predicate may bind the names in another document */
  FirnXPathSet *found;
  gsize end;      /* the length at which enough is found */
  gboolean marks; /* it takes every node, until it comes to one that an earlier walk has taken */
} Walk;

static void
bind_names (FirnXPathRun *run, const FirnDomDocument *document)
{
  run->document = document;

  for (guint i = 0; i < run->xpath->names->len; i++)
    {
      const char *local = g_array_index (run->xpath->names, FirnXPathName, i).local;
      FirnXPathBoundName *name = &run->names[i];

      name->local = local != NULL ? firn_dom_names_find_string (&document->names, local) : NULL;
      name->uri = name->wanted_uri != NULL
                      ? firn_dom_names_find_string (&document->names, name->wanted_uri)
                      : NULL;
      name->is_absent = (name->local == NULL) != (local == NULL) ||
                        (name->uri == NULL) != (name->wanted_uri == NULL);
    }
}

static inline void
aim (Walk *walk, const FirnDomNode *node)
{
  FirnXPathRun *run = walk->run;

  walk->types = walk->step->types;
  walk->sieve = walk->step->sieve;
  if (walk->step->name < 0)
    return;

  if (G_UNLIKELY (run->document == NULL ||
                  (run->may_change_document && run->document != firn_dom_document_of (node))))
    bind_names (run, firn_dom_document_of (node));

  walk->name = run->names[walk->step->name];
  if (walk->name.is_absent)
    walk->types &= ~(FIRN_DOM_BIT (ELEMENT) | FIRN_DOM_BIT (ATTRIBUTE));
}

static inline gboolean
is_wanted_name (const Walk *walk, const FirnDomName *name)
{
  return walk->step->name < 0 || ((name->local == walk->name.local || walk->name.local == NULL) &&
                                  name->uri == walk->name.uri);
}

/* For a target or a prefix, which are not interned. */
static gboolean
is_wanted_string (const Walk *walk, const char *string)
{
  int index = walk->step->name;

  return index < 0 ||
         (walk->name.wanted_uri == NULL &&
          g_strcmp0 (g_array_index (walk->run->xpath->names, FirnXPathName, index).local, string) ==
              0);
}

static gboolean
begins_text (const FirnDomNode *node)
{
  const FirnDomNode *before = node->length > 0 ? firn_dom_previous_sibling (node) : node;

  while (before != node && firn_xpath_continues_text (before) && before->length == 0)
    before = firn_dom_previous_sibling (before);

  return !firn_xpath_continues_text (before);
}

/* Most nodes fail this, and only the others are considered. */
static inline gboolean
may_be_wanted (const FirnDomNode *node, guint types, guint64 sieve)
{
  return firn_dom_is_one_of (node, types) && (node->type != FIRN_DOM_NODE_ELEMENT ||
                                              (firn_dom_element_get_name (node)->bit & sieve) != 0);
}

static inline gboolean
is_wanted (const Walk *walk, const FirnDomNode *node)
{
  if (node->type == FIRN_DOM_NODE_ELEMENT)
    return is_wanted_name (walk, firn_dom_element_get_name (node));
  if (node->type == FIRN_DOM_NODE_PROCESSING_INSTRUCTION)
    return is_wanted_string (walk, firn_dom_leaf_get_name (node));

  return !firn_dom_is_text (node) || begins_text (node);
}

static gboolean
passes_filters (const Walk *walk, FirnXPathItem item)
{
  for (guint i = 0; i < walk->step->n_filters; i++)
    if (!firn_xpath_test (&(FirnXPathContext){ walk->run, item, 0, 0 },
                          walk->step->predicates->pdata[i]))
      return FALSE;

  return TRUE;
}

/* This and the next three return whether to go on. */
static inline gboolean
take (const Walk *walk, FirnXPathItem item)
{
  if (walk->step->n_filters == 0 || passes_filters (walk, item))
    firn_xpath_set_add (walk->found, item);

  return walk->found->length < walk->end;
}

static gboolean
consider (const Walk *walk, FirnDomNode *node)
{
  if (G_LIKELY (!walk->marks))
    return !is_wanted (walk, node) || take (walk, (FirnXPathItem){ node, 0 });
  if (node->is_marked)
    return FALSE;

  node->is_marked = TRUE;
  firn_xpath_set_add (walk->found, (FirnXPathItem){ node, 0 });
  return TRUE;
}

static inline gboolean
offer (const Walk *walk, FirnDomNode *node)
{
  return !may_be_wanted (node, walk->types, walk->sieve) || consider (walk, node);
}

/* On the axes that include self, only node() takes an attribute. */
static gboolean
offer_item (const Walk *walk, FirnXPathItem item)
{
  if (item.part == 0)
    return offer (walk, item.node);

  if (walk->marks)
    firn_xpath_set_add (walk->found, item);

  return walk->marks || walk->types != FIRN_XPATH_ANY_NODE || take (walk, item);
}

static void
walk_attributes (const Walk *walk, FirnDomNode *element)
{
  if ((walk->types & FIRN_DOM_BIT (ATTRIBUTE)) != 0)
    FIRN_DOM_FOR_EACH_ATTRIBUTE (element, attribute)
      if (is_wanted_name (walk, attribute->name) && !attribute->name->declares_namespace &&
          !take (walk, (FirnXPathItem){ element, (guintptr) attribute }))
        return;
}

static void
walk_namespaces (const Walk *walk, FirnDomNode *element)
{
  g_autoptr (GPtrArray) bindings = firn_dom_list_bindings (element);

  for (guint i = 0; i < bindings->len && (walk->types & FIRN_DOM_BIT (NAMESPACE)) != 0; i++)
    if (is_wanted_string (walk, ((const FirnDomName *) bindings->pdata[i])->local) &&
        !take (walk, (FirnXPathItem){ element, (guintptr) bindings->pdata[i] + 1 }))
      return;
}

/* The hottest loop. Returns how many of the other starting points, which are sorted, it has passed. */
static gsize
walk_descendants (const Walk *walk, FirnDomNode *root, const FirnXPathItem *others, gsize n_others)
{
  const guint types = walk->types;
  const guint64 sieve = walk->sieve;
  const FirnDomNode *next_start = n_others > 0 ? others->node : NULL;
  gboolean wants_elements = types == FIRN_DOM_BIT (ELEMENT) && n_others == 0;
  gsize n_passed = 0;

  for (FirnDomNode *node = firn_dom_first_child (root); node != NULL;
       node = node->has_had_elements || !wants_elements ? firn_dom_following (node, root)
                                                        : firn_dom_after (node, root))
    {
      if (G_UNLIKELY (may_be_wanted (node, types, sieve)) && !consider (walk, node))
        break;
      if (G_UNLIKELY (node == next_start))
        next_start = ++n_passed < n_others ? others[n_passed].node : NULL;
    }

  return n_passed;
}

static void
walk_preceding (const Walk *walk, FirnDomNode *node)
{
  const FirnDomNode *ancestor = node->parent;

  while ((node = firn_dom_preceding (node)) != NULL)
    if (node == ancestor)
      ancestor = node->parent;
    else if (!offer (walk, node))
      return;
}

/* The axes that lead somewhere from an attribute too. */
static void
walk_outward (const Walk *walk, FirnXPathItem from)
{
  FirnXPathAxis axis = walk->step->axis;
  FirnDomNode *node = from.node;

  if (axis == FIRN_XPATH_PRECEDING)
    walk_preceding (walk, node);
  else if (axis == FIRN_XPATH_FOLLOWING)
    for (node = from.part != 0 ? firn_dom_following (node, NULL) : firn_dom_after (node, NULL);
         node != NULL && offer (walk, node);)
      node = firn_dom_following (node, NULL);
  else
    for (node = from.part != 0 ? node : node->parent;
         node != NULL && offer (walk, node) && axis != FIRN_XPATH_PARENT;)
      node = node->parent;
}

static inline void
walk_axis (const Walk *walk, FirnXPathItem from)
{
  FirnXPathAxis axis = walk->step->axis;
  FirnDomNode *node = from.node;
  gboolean is_element = from.part == 0 && node->type == FIRN_DOM_NODE_ELEMENT;

  if ((axis == FIRN_XPATH_SELF || axis == FIRN_XPATH_DESCENDANT_OR_SELF ||
       axis == FIRN_XPATH_ANCESTOR_OR_SELF) &&
      !offer_item (walk, from))
    return;

  switch (axis)
    {
    case FIRN_XPATH_SELF:
      break;
    case FIRN_XPATH_ATTRIBUTE:
      if (is_element)
        walk_attributes (walk, node);
      break;
    case FIRN_XPATH_NAMESPACE:
      if (is_element)
        walk_namespaces (walk, node);
      break;
    case FIRN_XPATH_DESCENDANT:
    case FIRN_XPATH_DESCENDANT_OR_SELF:
      if (from.part == 0)
        walk_descendants (walk, node, NULL, 0);
      break;
    case FIRN_XPATH_CHILD:
    case FIRN_XPATH_FOLLOWING_SIBLING:
      node = axis == FIRN_XPATH_CHILD ? firn_dom_first_child (node) : node->next;
      while (from.part == 0 && node != NULL && offer (walk, node))
        node = node->next;
      break;
    case FIRN_XPATH_PRECEDING_SIBLING:
      while (from.part == 0 && (node = firn_dom_previous_sibling (node)) != NULL &&
             offer (walk, node))
        continue;
      break;
    default:
      walk_outward (walk, from);
    }
}

/* Adds up to `limit` nodes, in the axis's own order. */
void
firn_xpath_walk (FirnXPathRun *run,
                 const FirnXPathStep *step,
                 FirnXPathItem from,
                 gsize limit,
                 FirnXPathSet *found)
{
  Walk walk = { run, step, .found = found, .end = found->length + MIN (limit, G_MAXSSIZE) };

  aim (&walk, from.node);
  if (walk.types != 0)
    walk_axis (&walk, from);
}

/* Returns whether they come out in document order. */
static gboolean
merge_descendants (Walk *walk, FirnXPathSet *from)
{
  gboolean includes_self = walk->step->axis == FIRN_XPATH_DESCENDANT_OR_SELF, is_sorted;
  FirnXPathSet *roots = firn_xpath_set_new (walk->run);

  firn_xpath_set_sort (from);
  aim (walk, from->items[0].node);
  for (gsize i = 0; i < from->length; i++)
    if (from->items[i].part == 0)
      firn_xpath_set_add (roots, from->items[i]);
    else if (includes_self)
      offer_item (walk, from->items[i]);

  is_sorted = walk->found->length == 0;
  for (gsize i = 0; i < roots->length && walk->found->length < walk->end;)
    {
      FirnDomNode *root = roots->items[i++].node;

      aim (walk, root);
      if (!includes_self || offer (walk, root))
        i += walk_descendants (walk, root, roots->items + i, roots->length - i);
    }

  firn_xpath_set_release (walk->run, roots);
  return is_sorted;
}

/* Filters use marks too, so they wait until the walks are over. */
static void
merge_by_marks (Walk *walk, const FirnXPathSet *from)
{
  FirnXPathSet *met = firn_xpath_set_new (walk->run);
  Walk marking = { walk->run,    walk->step,   .types = G_MAXUINT, .sieve = G_MAXUINT64,
                   .found = met, .marks = TRUE };

  for (gsize i = 0; i < from->length; i++)
    walk_axis (&marking, from->items[i]);
  for (gsize i = 0; i < met->length; i++)
    met->items[i].node->is_marked = FALSE;

  for (gsize i = 0; i < met->length && walk->found->length < walk->end; i++)
    {
      aim (walk, met->items[i].node);
      offer_item (walk, met->items[i]);
    }

  firn_xpath_set_release (walk->run, met);
}

/* For descendants, siblings and ancestors, where the walks would overlap. It visits each node once. */
void
firn_xpath_walk_from_all (FirnXPathRun *run,
                          const FirnXPathStep *step,
                          FirnXPathSet *from,
                          gsize limit,
                          FirnXPathSet *found)
{
  Walk walk = { run, step, .found = found, .end = limit };
  gboolean descends =
      step->axis == FIRN_XPATH_DESCENDANT || step->axis == FIRN_XPATH_DESCENDANT_OR_SELF;

  found->is_sorted = descends && merge_descendants (&walk, from);
  if (!descends)
    merge_by_marks (&walk, from);
}
