/* SPDX-License-Identifier: MIT */

/* Writing a tree as XML, in UTF-8. */

#include "io/firn-dom-output-private.h"
#include "io/firn-dom-writer-private.h"

/* So that the output for a deep tree is not quadratic. */
#define MAX_INDENTS 64

/* A binding that an element has replaced, to be put back at its end tag. */
typedef struct
{
  const FirnDomNode *element;
  const char *prefix;
  const char *uri;
} Shadowed;

typedef struct
{
  GString *out;
  const char *default_uri;
  GHashTable *uris; /* by interned prefix */
  GArray *shadowed;
  gboolean allows_references;
  FirnDomEncoder *encoder; /* or NULL */
} Serializer;

static const char *
get_binding (const Serializer *serializer, const char *prefix)
{
  return prefix != NULL ? g_hash_table_lookup (serializer->uris, prefix) : serializer->default_uri;
}

static void
set_binding (Serializer *serializer, const char *prefix, const char *uri)
{
  if (prefix != NULL)
    g_hash_table_insert (serializer->uris, (gpointer) prefix, (gpointer) uri);
  else
    serializer->default_uri = uri;
}

static void
bind (Serializer *serializer, const FirnDomNode *element, const char *prefix, const char *uri)
{
  Shadowed shadowed = { element, prefix, get_binding (serializer, prefix) };

  g_array_append_val (serializer->shadowed, shadowed);
  set_binding (serializer, prefix, uri != NULL && *uri != '\0' ? uri : NULL);
}

static inline void
unbind (Serializer *serializer, const FirnDomNode *element)
{
  GArray *stack = serializer->shadowed;

  while (stack->len > 0 && g_array_index (stack, Shadowed, stack->len - 1).element == element)
    {
      const Shadowed *shadowed = &g_array_index (stack, Shadowed, stack->len - 1);

      set_binding (serializer, shadowed->prefix, shadowed->uri);
      g_array_set_size (stack, stack->len - 1);
    }
}

static inline void
write_value (const Serializer *serializer, const char *value)
{
  gsize start = serializer->out->len;

  firn_dom_write_string (serializer->out, "=");
  firn_dom_write_quoted (serializer->out, value);
  if (G_UNLIKELY (serializer->encoder != NULL))
    firn_dom_encoder_escape (serializer->encoder, serializer->out, start, FALSE);
}

/* Writes a declaration for the name's namespace, unless one is in scope. */
static void
declare_if_missing (Serializer *serializer, const FirnDomNode *element, const FirnDomName *name)
{
  const char *bound = get_binding (serializer, name->prefix);

  if (bound == name->uri)
    return;

  /* A declaration's URI is not interned. With the name's own, the next comparison is by address. */
  if (g_strcmp0 (bound, name->uri) == 0 || g_strcmp0 (name->prefix, "xml") == 0)
    {
      set_binding (serializer, name->prefix, name->uri);
      return;
    }

  firn_dom_write_string (serializer->out, name->prefix != NULL ? " xmlns:" : " xmlns");
  firn_dom_write_string (serializer->out, name->prefix != NULL ? name->prefix : "");
  write_value (serializer, name->uri != NULL ? name->uri : "");
  bind (serializer, element, name->prefix, name->uri);
}

static inline void
write_name (GString *out, const FirnDomName *name)
{
  firn_dom_write (out, name->qualified, name->qualified_length);
}

/* An element's own declarations are the first of its attributes, so they are bound in time. */
static void
write_start_tag (Serializer *serializer, const FirnDomElement *element)
{
  const FirnDomNode *node = &element->parent.node;
  GString *out = serializer->out;

  firn_dom_write_string (out, "<");
  write_name (out, element->name);

  FIRN_DOM_FOR_EACH_ATTRIBUTE (node, attribute)
    {
      const FirnDomName *name = attribute->name;
      const char *value = firn_dom_value_of (node, attribute);

      if (name->declares_namespace)
        bind (serializer, node, name->prefix != NULL ? name->local : NULL, value);
      else if (name->prefix != NULL)
        declare_if_missing (serializer, node, name);

      firn_dom_write_string (out, " ");
      write_name (out, name);
      write_value (serializer, value);
    }

  if (element->name->prefix != NULL || element->name->uri != serializer->default_uri)
    declare_if_missing (serializer, node, element->name);

  if (element->parent.first_child != NULL)
    firn_dom_write_string (out, ">");
  else
    firn_dom_write_string (out, "/>");
}

static void
write_doctype (GString *out, const FirnDomDoctype *doctype)
{
  g_string_append_printf (out, "<!DOCTYPE %s", doctype->name);
  firn_dom_write_external_id (out, doctype->public_id, doctype->system_id);
  if (doctype->internal_subset != NULL)
    g_string_append_printf (out, " [\n%s]", doctype->internal_subset);
  g_string_append_c (out, '>');
}

static void
write_between (GString *out, const char *before, const char *content, const char *after)
{
  firn_dom_write_string (out, before);
  firn_dom_write_string (out, content);
  firn_dom_write_string (out, after);
}

static inline void
write_text (const Serializer *serializer, const FirnDomNode *node)
{
  gboolean is_cdata = node->type == FIRN_DOM_NODE_CDATA_SECTION;
  gsize start = serializer->out->len;

  if (is_cdata)
    write_between (serializer->out, "<![CDATA[", firn_dom_leaf_get_data (node), "]]>");
  else
    firn_dom_write_text (serializer->out, firn_dom_leaf_get_data (node));

  if (G_UNLIKELY (serializer->encoder != NULL))
    firn_dom_encoder_escape (serializer->encoder, serializer->out, start, is_cdata);
}

static void
write_attribute_node (const Serializer *serializer, FirnDomNode *node)
{
  const char *name = firn_dom_node_get_name (node);

  if (name == NULL)
    return;

  write_between (serializer->out, "",
                 node->type == FIRN_DOM_NODE_ATTRIBUTE ? ""
                 : *name != '\0'                       ? "xmlns:"
                                                       : "xmlns",
                 name);
  write_value (serializer, firn_dom_node_get_data (node));
}

static inline void
write_opening (Serializer *serializer, const FirnDomNode *node)
{
  GString *out = serializer->out;

  switch ((FirnDomNodeType) node->type)
    {
    case FIRN_DOM_NODE_ELEMENT:
      write_start_tag (serializer, (const FirnDomElement *) node);
      break;
    case FIRN_DOM_NODE_TEXT:
    case FIRN_DOM_NODE_CDATA_SECTION:
      write_text (serializer, node);
      break;
    case FIRN_DOM_NODE_ENTITY_REFERENCE:
      write_between (out, serializer->allows_references ? "&" : "&amp;",
                     firn_dom_leaf_get_name (node), ";");
      break;
    case FIRN_DOM_NODE_PROCESSING_INSTRUCTION:
      write_between (out, "<?", firn_dom_leaf_get_name (node), node->length > 0 ? " " : "");
      write_between (out, "", firn_dom_leaf_get_data (node), "?>");
      break;
    case FIRN_DOM_NODE_COMMENT:
      write_between (out, "<!--", firn_dom_leaf_get_data (node), "-->");
      break;
    case FIRN_DOM_NODE_DOCUMENT_TYPE:
      write_doctype (out, (const FirnDomDoctype *) node);
      break;
    case FIRN_DOM_NODE_ATTRIBUTE:
    case FIRN_DOM_NODE_NAMESPACE:
      write_attribute_node (serializer, (FirnDomNode *) node);
      break;
    case FIRN_DOM_NODE_DOCUMENT:
    case FIRN_DOM_NODE_DOCUMENT_FRAGMENT:
      break;
    }
}

static inline void
write_closing (Serializer *serializer, const FirnDomNode *node)
{
  const FirnDomElement *element = (const FirnDomElement *) node;

  if (node->type != FIRN_DOM_NODE_ELEMENT)
    return;

  if (element->parent.first_child != NULL)
    {
      firn_dom_write_string (serializer->out, "</");
      write_name (serializer->out, element->name);
      firn_dom_write_string (serializer->out, ">");
    }

  unbind (serializer, node);
}

static void
write_subtree (Serializer *serializer, const FirnDomNode *root)
{
  for (const FirnDomNode *node = root;; node = node->next)
    {
      write_opening (serializer, node);
      while (firn_dom_first_child (node) != NULL)
        write_opening (serializer, node = firn_dom_first_child (node));

      write_closing (serializer, node);
      while (node != root && node->next == NULL)
        write_closing (serializer, node = node->parent);

      if (node == root)
        return;
    }
}

/* A space between two elements on one line may well part two words, so it is not layout. */
static gboolean
is_layout (const FirnDomNode *node)
{
  const char *data = firn_dom_leaf_get_data (node);

  return node->type == FIRN_DOM_NODE_TEXT && data[strspn (data, " \t\n")] == '\0' &&
         (*data == '\0' || strchr (data, '\n') != NULL);
}

static gboolean
preserves_space (const FirnDomNode *node)
{
  return node->type == FIRN_DOM_NODE_ELEMENT &&
         g_strcmp0 (firn_dom_value_of (node, firn_dom_find_attribute (node, "xml:space")),
                    "preserve") == 0;
}

static gboolean
is_within_preserved (const FirnDomNode *node)
{
  while (node != NULL && !preserves_space (node))
    node = node->parent;

  return node != NULL;
}

static gboolean
can_indent (const FirnDomNode *node)
{
  gboolean has_markup = FALSE;

  for (const FirnDomNode *child = firn_dom_first_child (node); child != NULL; child = child->next)
    if (!firn_dom_is_text (child) && child->type != FIRN_DOM_NODE_ENTITY_REFERENCE)
      has_markup = TRUE;
    else if (!is_layout (child))
      return FALSE;

  return has_markup && !preserves_space (node);
}

static void
begin_line (GString *out, gsize depth)
{
  firn_dom_write_string (out, "\n");
  for (gsize i = 0; i < MIN (depth, MAX_INDENTS); i++)
    firn_dom_write_string (out, "  ");
}

static const FirnDomNode *
skip_layout (const FirnDomNode *node)
{
  while (node != NULL && node->type == FIRN_DOM_NODE_TEXT)
    node = node->next;

  return node;
}

static void
write_indented (Serializer *serializer, const FirnDomNode *root)
{
  gsize depth = 0;

  for (const FirnDomNode *node = root;; node = skip_layout (node->next))
    {
      for (; can_indent (node); node = skip_layout (firn_dom_first_child (node)))
        {
          write_opening (serializer, node);
          begin_line (serializer->out, ++depth);
        }

      write_subtree (serializer, node);
      while (node != root && skip_layout (node->next) == NULL)
        {
          begin_line (serializer->out, --depth);
          write_closing (serializer, node = node->parent);
        }

      if (node == root)
        return;

      begin_line (serializer->out, depth);
    }
}

static void
write_top (Serializer *serializer, const FirnDomNode *top, gboolean indents)
{
  void (*write) (Serializer *, const FirnDomNode *) = indents ? write_indented : write_subtree;

  if (top->type != FIRN_DOM_NODE_DOCUMENT &&
      !(top->type == FIRN_DOM_NODE_DOCUMENT_FRAGMENT && indents && can_indent (top)))
    write (serializer, top);
  else
    for (const FirnDomNode *node = skip_layout (firn_dom_first_child (top)); node != NULL;
         node = skip_layout (node->next))
      {
        write (serializer, node);
        firn_dom_write_string (serializer->out, "\n");
      }
}

/* A reference that is written without its doctype would be malformed, so it becomes text. */
static gboolean
allows_references (FirnDomDocument *document)
{
  FirnDomDoctype *doctype = (FirnDomDoctype *) firn_dom_node_get_doctype (&document->parent.node);

  return doctype != NULL && doctype->has_unread_declarations && !document->is_standalone;
}

/* With an encoder, what that lacks is escaped wherever it can be. */
GString *
firn_dom_serialize (FirnDomNode *node, FirnDomWriteFlags flags, FirnDomEncoder *encoder)
{
  FirnDomDocument *document = firn_dom_document_of (node);
  gboolean is_document = node->type == FIRN_DOM_NODE_DOCUMENT;
  g_autoptr (GHashTable) uris = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) shadowed = g_array_new (FALSE, FALSE, sizeof (Shadowed));
  GString *out = g_string_sized_new (256);

  if (is_document || encoder != NULL)
    {
      write_between (out, "<?xml version=\"1.0\" encoding=\"",
                     encoder != NULL ? encoder->name : "UTF-8", "\"");
      write_between (out, "", is_document && document->is_standalone ? " standalone=\"yes\"" : "",
                     "?>\n");
    }

  write_top (&(Serializer){ out, NULL, uris, shadowed, is_document && allows_references (document),
                            encoder },
             node, (flags & FIRN_DOM_WRITE_INDENT) != 0 && !is_within_preserved (node));
  firn_dom_write_terminator (out);
  return out;
}
