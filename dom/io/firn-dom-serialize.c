/* SPDX-License-Identifier: MIT */

#include "io/firn-dom-writer-private.h"
#include "tree/firn-dom-node-private.h"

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
  firn_dom_write_string (serializer->out, "=");
  firn_dom_write_quoted (serializer->out, name->uri != NULL ? name->uri : "");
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

  for (guint i = 0; i < node->length; i++)
    {
      const FirnDomAttribute *attribute = &firn_dom_element_get_attributes (element)[i];
      const FirnDomName *name = attribute->name;
      const char *value = firn_dom_attribute_get_value (element, attribute);

      if (name->declares_namespace)
        bind (serializer, node, name->prefix != NULL ? name->local : NULL, value);
      else if (name->prefix != NULL)
        declare_if_missing (serializer, node, name);

      firn_dom_write_string (out, " ");
      write_name (out, name);
      firn_dom_write_string (out, "=");
      firn_dom_write_quoted (out, value);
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

static void
write_opening (Serializer *serializer, const FirnDomNode *node)
{
  GString *out = serializer->out;
  const char *data = ((const FirnDomLeaf *) node)->data;

  switch ((FirnDomNodeType) node->type)
    {
    case FIRN_DOM_NODE_ELEMENT:
      write_start_tag (serializer, (const FirnDomElement *) node);
      break;
    case FIRN_DOM_NODE_TEXT:
      firn_dom_write_text (out, data);
      break;
    case FIRN_DOM_NODE_CDATA_SECTION:
      write_between (out, "<![CDATA[", data, "]]>");
      break;
    case FIRN_DOM_NODE_ENTITY_REFERENCE:
      write_between (out, serializer->allows_references ? "&" : "&amp;",
                     firn_dom_leaf_get_name (node), ";");
      break;
    case FIRN_DOM_NODE_PROCESSING_INSTRUCTION:
      write_between (out, "<?", firn_dom_leaf_get_name (node), node->length > 0 ? " " : "");
      write_between (out, "", data, "?>");
      break;
    case FIRN_DOM_NODE_COMMENT:
      write_between (out, "<!--", data, "-->");
      break;
    case FIRN_DOM_NODE_DOCUMENT:
      write_between (out, "<?xml version=\"1.0\" encoding=\"UTF-8\"",
                     ((const FirnDomDocument *) node)->is_standalone ? " standalone=\"yes\"" : "",
                     "?>\n");
      break;
    case FIRN_DOM_NODE_DOCUMENT_TYPE:
      write_doctype (out, (const FirnDomDoctype *) node);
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
  const FirnDomNode *document = root->type == FIRN_DOM_NODE_DOCUMENT ? root : NULL;
  const FirnDomNode *node = root;

  for (;;)
    {
      write_opening (serializer, node);
      if (firn_dom_first_child (node) != NULL)
        {
          node = firn_dom_first_child (node);
          continue;
        }

      for (;; node = node->parent)
        {
          write_closing (serializer, node);
          if (node == root)
            return;
          if (document != NULL && node->parent == document)
            firn_dom_write_string (serializer->out, "\n");
          if (node->next != NULL)
            break;
        }

      node = node->next;
    }
}

/* A reference that an edit has parted from its doctype would be malformed, so it becomes text. */
static gboolean
allows_references (FirnDomDocument *document)
{
  FirnDomDoctype *doctype = (FirnDomDoctype *) firn_dom_node_get_doctype (&document->parent.node);

  return doctype != NULL && doctype->has_unread_declarations && !document->is_standalone;
}

/**
 * firn_dom_node_serialize:
 * @node: a node
 * @length: (out) (optional): the length of the result in bytes
 *
 * Writes a node and all within it as XML in UTF-8, declaring whatever namespaces are missing.
 * A document starts with an XML declaration.
 *
 * Returns: (transfer full): the XML
 */
char *
firn_dom_node_serialize (FirnDomNode *node, gsize *length)
{
  g_autoptr (GHashTable) uris = NULL;
  g_autoptr (GArray) shadowed = NULL;
  GString *out;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  uris = g_hash_table_new (NULL, NULL);
  shadowed = g_array_new (FALSE, FALSE, sizeof (Shadowed));
  out = g_string_sized_new (256);

  write_subtree (
      &(Serializer){ out, NULL, uris, shadowed, allows_references (firn_dom_document_of (node)) },
      node);
  firn_dom_write_terminator (out);

  if (length != NULL)
    *length = out->len;

  return g_string_free (out, FALSE);
}
