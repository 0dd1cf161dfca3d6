/* SPDX-License-Identifier: MIT */

/* Character data, and the text within an element. */

#include "events/firn-dom-watch-private.h"

/**
 * firn_dom_node_get_data:
 * @node: a node
 *
 * Gets the content of a text node, CDATA section, comment or processing instruction, or the value of an
 * attribute or namespace node.
 *
 * Returns: (nullable): the content, valid until it is edited; or `NULL` for other kinds of node
 */
const char *
firn_dom_node_get_data (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  if (node->type == FIRN_DOM_NODE_ATTRIBUTE)
    return firn_dom_value_of (firn_dom_node_get_owner_element (node),
                              firn_dom_attribute_node_find (node));

  return firn_dom_is_character_data (node) || node->type == FIRN_DOM_NODE_NAMESPACE
             ? firn_dom_leaf_get_data (node)
             : NULL;
}

/**
 * firn_dom_node_dup_text_content:
 * @node: a node
 *
 * Joins all the text within an element, a fragment or a document, or copies any other node's data. An
 * entity reference has no text.
 *
 * Returns: (transfer full) (nullable): the text, or `NULL` for a doctype or an entity reference
 */
char *
firn_dom_node_dup_text_content (FirnDomNode *node)
{
  GString *text;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  if (!firn_dom_can_have_children (node))
    return g_strdup (firn_dom_node_get_data (node));

  text = g_string_new (NULL);
  for (FirnDomNode *each = node; each != NULL; each = firn_dom_following (each, node))
    if (firn_dom_is_text (each))
      g_string_append_len (text, firn_dom_leaf_get_data (each), each->length);

  return g_string_free (text, FALSE);
}

/* Replaces bytes, with the collector inhibited. The new ones may be the node's own. */
static void
splice (FirnDomNode *node, gsize start, gsize end, const char *data)
{
  g_autofree char *copy = g_strdup (data);
  GString *edited;

  if (firn_dom_may_be_observed (node))
    firn_dom_note_value_change (node, NULL, firn_dom_leaf_get_data (node));

  if (!node->has_outgrown)
    {
      gsize name_size = node->type == FIRN_DOM_NODE_PROCESSING_INSTRUCTION
                            ? strlen (firn_dom_leaf_get_name (node)) + 1
                            : 0;

      *firn_dom_leaf_get_edited (node) =
          g_string_new_len (firn_dom_leaf_get_data (node), (gssize) (node->length + name_size));
      node->has_outgrown = TRUE;
    }

  edited = *firn_dom_leaf_get_edited (node);
  g_string_insert (g_string_erase (edited, (gssize) start, (gssize) (end - start)), (gssize) start,
                   copy);
  node->length += strlen (copy) - (end - start);
}

/* A delimiter can form only at the seams, so the rest need not be looked at again. Letters stand in for it. */
static gboolean
check_seams (const FirnDomNode *node, gsize start, gsize end, const char *data, GError **error)
{
  const char *old = firn_dom_leaf_get_data (node);
  gsize from = start - MIN (start, 2);
  g_autofree char *window =
      g_strdup_printf ("%s%.*s%s%.2s%s", from > 0 ? "x" : "", (int) (start - from), old + from,
                       data, old + end, end + 2 < node->length ? "x" : "");

  return firn_dom_check_delimiters (node->type, window, error);
}

static gboolean
replace_bytes (FirnDomNode *node, gsize start, gsize end, const char *data, GError **error)
{
  FirnInhibitor *inhibitor;

  if (!firn_dom_check_text (data, error) ||
      (node->type != FIRN_DOM_NODE_TEXT && !check_seams (node, start, end, data, error)))
    return FALSE;
  if (node->length - (end - start) + strlen (data) > FIRN_DOM_MAX_TEXT_BYTES)
    return firn_dom_refuse (error, FIRN_DOM_ERROR_LIMIT,
                            "The text would be longer than the limit of " G_STRINGIFY (
                                FIRN_DOM_MAX_TEXT_BYTES) " bytes");

  inhibitor = firn_dom_begin_edit (node);
  splice (node, start, end, data);
  firn_dom_end_edit (node, inhibitor);
  return TRUE;
}

/* Moves on by up to so many characters, and returns FALSE if there are fewer. */
static gboolean
skip_characters (const FirnDomNode *node, gsize *byte, gsize n_characters)
{
  const char *data = firn_dom_leaf_get_data (node);

  for (; n_characters > 0 && *byte < node->length; n_characters--)
    *byte = g_utf8_next_char (data + *byte) - data;

  return n_characters == 0;
}

static gboolean
find_offset (const FirnDomNode *node, gsize offset, gsize *byte, GError **error)
{
  *byte = 0;
  return skip_characters (node, byte, offset) ||
         firn_dom_refuse (error, FIRN_DOM_ERROR_INDEX_SIZE,
                          "The offset is past the end of the text");
}

#define IS_CHARACTER_DATA(node) \
  (FIRN_DOM_IS_THIS_THREADS (node) && firn_dom_is_character_data (node))

/**
 * firn_dom_node_set_data:
 * @node: a text node, CDATA section, comment, processing instruction or attribute node
 * @data: its new content
 * @error: return location for an error
 *
 * Replaces a node's content. Like every edit of data, this is a safe point.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_set_data (FirnDomNode *node, const char *data, GError **error)
{
  const FirnDomAttribute *attribute;

  g_return_val_if_fail (
      data != NULL && (IS_CHARACTER_DATA (node) || FIRN_DOM_IS_THIS_THREADS_KIND (node, ATTRIBUTE)),
      FALSE);

  if (node->type != FIRN_DOM_NODE_ATTRIBUTE)
    return replace_bytes (node, 0, node->length, data, error);

  attribute = firn_dom_attribute_node_find (node);
  if (attribute == NULL)
    return firn_dom_refuse (error, FIRN_DOM_ERROR_NOT_FOUND, "The attribute has been removed");

  return firn_dom_node_set_attribute (firn_dom_node_get_owner_element (node),
                                      attribute->name->qualified, data, error);
}

/**
 * firn_dom_node_append_data:
 * @node: a text node, CDATA section, comment or processing instruction
 * @data: what to add
 * @error: return location for an error
 *
 * Adds to a node's content.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_append_data (FirnDomNode *node, const char *data, GError **error)
{
  g_return_val_if_fail (IS_CHARACTER_DATA (node) && data != NULL, FALSE);

  return replace_bytes (node, node->length, node->length, data, error);
}

/**
 * firn_dom_node_replace_data:
 * @node: a text node, CDATA section, comment or processing instruction
 * @offset: where to start, in characters
 * @count: the most characters to delete there
 * @data: what to insert there
 * @error: return location for an error
 *
 * Inserts, deletes or replaces a part of a node's content.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_replace_data (FirnDomNode *node,
                            gsize offset,
                            gsize count,
                            const char *data,
                            GError **error)
{
  gsize start, end;

  g_return_val_if_fail (IS_CHARACTER_DATA (node) && data != NULL, FALSE);

  if (!find_offset (node, offset, &start, error))
    return FALSE;

  end = start;
  skip_characters (node, &end, count);
  return replace_bytes (node, start, end, data, error);
}

/**
 * firn_dom_node_split_text:
 * @text: a text node or a CDATA section
 * @offset: how many characters it is to keep
 * @error: return location for an error
 *
 * Moves the rest of the text into a new node, which comes next if there is a parent.
 *
 * Returns: (transfer full): the new node, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_split_text (FirnDomNode *text, gsize offset, GError **error)
{
  FirnInhibitor *inhibitor;
  FirnDomNode *rest;
  gsize start;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (text) && firn_dom_is_text (text), NULL);

  if (!find_offset (text, offset, &start, error))
    return NULL;

  inhibitor = firn_dom_begin_edit (text);
  rest = firn_dom_create_leaf (firn_dom_node_get_document (text), text->type, NULL,
                               firn_dom_leaf_get_data (text) + start, error);
  if (rest != NULL && text->parent != NULL)
    firn_dom_insert (text->parent, rest, text->next);
  if (rest != NULL)
    splice (text, start, text->length, "");

  firn_dom_end_edit (text, inhibitor);
  return rest;
}

/**
 * firn_dom_node_set_text_content:
 * @node: a node
 * @text: the text
 * @error: return location for an error
 *
 * Replaces all the children of an element or a fragment with one text node, or with none if the text is
 * empty. For a node that has data, it sets that. This is a safe point.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_set_text_content (FirnDomNode *node, const char *text, GError **error)
{
  g_autoptr (FirnDomNode) child = NULL;
  FirnInhibitor *inhibitor;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node) && text != NULL, FALSE);

  if (firn_dom_is_character_data (node) || node->type == FIRN_DOM_NODE_ATTRIBUTE)
    return firn_dom_node_set_data (node, text, error);
  if (!firn_dom_can_have_children (node) || node->type == FIRN_DOM_NODE_DOCUMENT)
    return firn_dom_refuse (error, FIRN_DOM_ERROR_HIERARCHY, "This kind of node cannot hold text");

  inhibitor = firn_dom_begin_edit (node);
  child = firn_dom_node_create_text (firn_dom_node_get_document (node), text, error);
  while (child != NULL && firn_dom_first_child (node) != NULL)
    firn_dom_detach (firn_dom_first_child (node));
  if (child != NULL && child->length > 0)
    firn_dom_insert (node, child, NULL);

  firn_dom_end_edit (node, inhibitor);
  return child != NULL;
}

static void
absorb_next_texts (FirnDomNode *text)
{
  while (text->next != NULL && text->next->type == FIRN_DOM_NODE_TEXT &&
         text->length + text->next->length <= FIRN_DOM_MAX_TEXT_BYTES)
    {
      splice (text, text->length, text->length, firn_dom_leaf_get_data (text->next));
      firn_dom_detach (text->next);
    }
}

/**
 * firn_dom_node_normalize:
 * @node: a node
 *
 * Joins the text nodes within it that stand side by side, and removes the empty ones. This is a safe point.
 */
void
firn_dom_node_normalize (FirnDomNode *node)
{
  FirnInhibitor *inhibitor;

  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (node));

  inhibitor = firn_dom_begin_edit (node);

  for (FirnDomNode *each = firn_dom_following (node, node), *next; each != NULL; each = next)
    {
      if (each->type == FIRN_DOM_NODE_TEXT && each->length > 0)
        absorb_next_texts (each);

      next = firn_dom_following (each, node);
      if (each->type == FIRN_DOM_NODE_TEXT && each->length == 0)
        firn_dom_detach (each);
    }

  firn_dom_end_edit (node, inhibitor);
}
