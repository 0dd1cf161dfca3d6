/* SPDX-License-Identifier: MIT */

/* Changing attributes. On any one element a prefix means one namespace, so it can always be written. */

#include "events/firn-dom-watch-private.h"

/* Removes `old`, adds `name`, or both. */
typedef struct
{
  const FirnDomAttribute *old;
  const FirnDomName *name;
  const char *value;
} Change;

/* Declarations come first, so that the serializer has them bound in time. */
static guint
choose_position (const FirnDomNode *element, const Change *change)
{
  const FirnDomAttribute *list = firn_dom_attributes_begin (element);
  guint position = 0;

  if (change->old != NULL)
    return change->old - list;
  if (!change->name->declares_namespace)
    return element->length;

  while (position < element->length && list[position].name->declares_namespace)
    position++;

  return position;
}

static gsize
measure_changed (const FirnDomNode *element, const Change *change)
{
  return firn_dom_measure_attributes (element) +
         (change->name != NULL ? sizeof (FirnDomAttribute) + strlen (change->value) + 1 : 0) -
         (change->old != NULL ? sizeof (FirnDomAttribute) + change->old->length + 1 : 0);
}

static guint
count_changed (const FirnDomNode *element, const Change *change)
{
  return element->length + (change->name != NULL) - (change->old != NULL);
}

static void
rewrite (FirnDomNode *element, const Change *change)
{
  const FirnDomAttribute *old_list = firn_dom_attributes_begin (element);
  FirnDomAttribute *list = g_malloc (measure_changed (element, change));
  gsize offset = count_changed (element, change) * sizeof (FirnDomAttribute);
  guint position = choose_position (element, change), n_written = 0;

  for (guint i = 0; i <= element->length; i++)
    {
      if (i == position && change->name != NULL)
        offset = firn_dom_attribute_init (list, n_written++, offset, change->name, change->value,
                                          strlen (change->value));
      if (i < element->length && &old_list[i] != change->old)
        offset =
            firn_dom_attribute_init (list, n_written++, offset, old_list[i].name,
                                     firn_dom_value_of (element, &old_list[i]), old_list[i].length);
    }

  firn_dom_element_free_attributes ((FirnDomElement *) element);
  *(FirnDomAttribute **) ((FirnDomElement *) element)->parsed = list;
  element->has_outgrown = TRUE;
  element->length = n_written;
}

static void
apply (FirnDomNode *element, const Change *change)
{
  FirnInhibitor *inhibitor =
      firn_dom_may_be_observed (element) ? firn_dom_begin_edit (element) : NULL;

  if (inhibitor != NULL)
    firn_dom_note_value_change (element, change->old != NULL ? change->old->name : change->name,
                                firn_dom_value_of (element, change->old));

  firn_dom_ids_update (element, -1);
  rewrite (element, change);
  firn_dom_ids_update (element, 1);

  if (inhibitor != NULL)
    firn_dom_end_edit (element, inhibitor);
}

static gboolean
check_and_apply (FirnDomNode *element, const Change *change, GError **error)
{
  gsize n_attributes = count_changed (element, change);

  if (change->name == NULL || !firn_dom_check_text (change->value, error))
    return FALSE;

  if (n_attributes > FIRN_DOM_MAX_ATTRIBUTES ||
      measure_changed (element, change) - n_attributes * (sizeof (FirnDomAttribute) + 1) >
          FIRN_DOM_MAX_TEXT_BYTES)
    {
      g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_LIMIT,
                   "An element is limited to %d attributes and %d bytes of values",
                   FIRN_DOM_MAX_ATTRIBUTES, FIRN_DOM_MAX_TEXT_BYTES);
      return FALSE;
    }

  apply (element, change);
  return TRUE;
}

static gboolean
is_free_for (const FirnDomNode *element,
             const char *prefix,
             const FirnDomAttribute *ignored,
             const char *uri)
{
  const char *bound;

  return !firn_dom_find_own_binding (element, prefix, ignored, &bound) ||
         g_strcmp0 (bound, uri) == 0;
}

static gboolean
is_declaration (const char *name)
{
  return g_str_equal (name, "xmlns") || g_str_has_prefix (name, "xmlns:");
}

static gboolean
declare (FirnDomNode *element, const char *name, const char *value, GError **error)
{
  const char *prefix = strchr (name, ':') != NULL ? strchr (name, ':') + 1 : NULL;
  const char *uri = firn_dom_null_if_empty (value);
  const char *fault = firn_dom_find_namespace_fault (uri, prefix);
  Change change = { firn_dom_find_attribute (element, name), NULL, value };

  if (!firn_dom_check_prefixed_name (name, error))
    return FALSE;
  if (fault == NULL && !is_free_for (element, prefix, change.old, uri))
    fault = "would change the namespace of the element or of one of its attributes";

  if (fault != NULL)
    {
      g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_NAMESPACE, "“%s” %s", name, fault);
      return FALSE;
    }

  change.name =
      firn_dom_names_intern (&firn_dom_document_of (element)->names, FIRN_DOM_XMLNS_NAMESPACE,
                             prefix != NULL ? "xmlns" : NULL, prefix != NULL ? prefix : name);
  return check_and_apply (element, &change, error);
}

/* An attribute is in a namespace only by a prefix, so one is made up if need be. */
static const FirnDomName *
make_name (FirnDomNode *element, const char *uri, const char *name, GError **error)
{
  FirnDomDocument *document = firn_dom_document_of (element);
  const FirnDomName *asked = firn_dom_check_qualified_name (document, uri, name, error);
  char prefix[16];

  if (asked == NULL || asked->uri == NULL ||
      (asked->prefix != NULL && is_free_for (element, asked->prefix, NULL, asked->uri)))
    return asked;

  FIRN_DOM_FOR_EACH_ATTRIBUTE (element, attribute)
    if (attribute->name->uri == asked->uri)
      return firn_dom_names_intern (&document->names, asked->uri, attribute->name->prefix,
                                    asked->local);

  for (guint i = element->length + 1;; i++)
    {
      g_snprintf (prefix, sizeof prefix, "ns%u", i);
      if (is_free_for (element, prefix, NULL, asked->uri))
        return firn_dom_names_intern (&document->names, asked->uri, prefix, asked->local);
    }
}

/**
 * firn_dom_node_set_attribute_ns:
 * @element: an element
 * @namespace_uri: (nullable): the attribute's namespace
 * @name: its qualified name
 * @value: the value
 * @error: return location for an error
 *
 * Sets an attribute. One that is there keeps its prefix. A new one gets a prefix of Firn's choosing if it
 * has none, or if the element uses that for another namespace. This may be a safe point.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_set_attribute_ns (FirnDomNode *element,
                                const char *namespace_uri,
                                const char *name,
                                const char *value,
                                GError **error)
{
  Change change = { .value = value };

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT), FALSE);
  g_return_val_if_fail (name != NULL && value != NULL, FALSE);

  if (is_declaration (name))
    return g_strcmp0 (namespace_uri, FIRN_DOM_XMLNS_NAMESPACE) == 0
               ? declare (element, name, value, error)
               : firn_dom_refuse (error, FIRN_DOM_ERROR_NAMESPACE,
                                  "A declaration is in the namespace " FIRN_DOM_XMLNS_NAMESPACE);

  change.name = make_name (element, namespace_uri, name, error);
  if (change.name != NULL)
    change.old = firn_dom_find_attribute_ns (element, namespace_uri, change.name->local);
  if (change.old != NULL)
    change.name = change.old->name;

  return check_and_apply (element, &change, error);
}

/**
 * firn_dom_node_set_attribute:
 * @element: an element
 * @name: a qualified name, whose prefix must be in scope
 * @value: the value
 * @error: return location for an error
 *
 * Sets an attribute, or a namespace declaration that changes no name of this element's. This may be a safe
 * point.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_set_attribute (FirnDomNode *element,
                             const char *name,
                             const char *value,
                             GError **error)
{
  g_autofree char *prefix = NULL;
  const FirnDomAttribute *old;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT), FALSE);
  g_return_val_if_fail (name != NULL && value != NULL, FALSE);

  if (is_declaration (name))
    return declare (element, name, value, error);

  old = firn_dom_find_attribute (element, name);
  if (old != NULL)
    return check_and_apply (element, &(Change){ old, old->name, value }, error);

  prefix = strchr (name, ':') != NULL ? g_strndup (name, strcspn (name, ":")) : NULL;
  return firn_dom_node_set_attribute_ns (
      element, prefix != NULL ? firn_dom_node_lookup_namespace_uri (element, prefix) : NULL, name,
      value, error);
}

static gboolean
remove_attribute (FirnDomNode *element, const FirnDomAttribute *attribute)
{
  if (attribute != NULL)
    apply (element, &(Change){ attribute, NULL, NULL });

  return attribute != NULL;
}

/**
 * firn_dom_node_remove_attribute:
 * @element: an element
 * @name: a qualified name
 *
 * Removes an attribute. This may be a safe point.
 *
 * Returns: `TRUE` if the element had it
 */
gboolean
firn_dom_node_remove_attribute (FirnDomNode *element, const char *name)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT) && name != NULL, FALSE);

  return remove_attribute (element, firn_dom_find_attribute (element, name));
}

/**
 * firn_dom_node_remove_attribute_ns:
 * @element: an element
 * @namespace_uri: (nullable): the attribute's namespace
 * @local_name: its name without a prefix
 *
 * Removes an attribute, whatever its prefix. This may be a safe point.
 *
 * Returns: `TRUE` if the element had it
 */
gboolean
firn_dom_node_remove_attribute_ns (FirnDomNode *element,
                                   const char *namespace_uri,
                                   const char *local_name)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT) && local_name != NULL,
                        FALSE);

  return remove_attribute (element,
                           firn_dom_find_attribute_ns (element, namespace_uri, local_name));
}
