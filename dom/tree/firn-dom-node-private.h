/* SPDX-License-Identifier: MIT */

/* Nodes are parts of a tree object. The links between nodes are not counted: a node's count is the
 * references to it from outside, and while it has any it holds its tree. So
 *
 *   tree's count == the number of its nodes that are held
 *
 * and a tree that nothing holds is known at once, with no walk. The collector's graph has only the
 * held nodes, the tree and its annexes, whatever the size of the document:
 *
 *   held node ──▶ tree ──▶ annex ──▶ annex ──▶ …
 *                  │         └──▶ user data, listeners and observers
 *                  └──▶ document node, if the tree is detached */

#pragma once

#include "tree/firn-dom-names-private.h"

#include <firn/firn-dom.h>

#define FIRN_DOM_MAX_LINE ((1 << 28) - 1)

typedef struct _FirnDomAnnex FirnDomAnnex;
typedef struct _FirnDomWatch FirnDomWatch;

typedef enum
{
  FIRN_DOM_OBSERVED = 1 << 0,
  FIRN_DOM_OBSERVED_WITHIN = 1 << 1, /* the subtree of a node that is not a document */
} FirnDomObserved;

typedef struct
{
  FirnObject base;
  FirnDomNode *root;     /* while it is being unbound, the first node left */
  FirnDomNode *document; /* NULL if the root is the document; an attribute node's element */
  FirnDomAnnex *annexes;
  guint64 alive_until; /* the generation stamp */
  guint observed;      /* FirnDomObserved: all that its annexes have ever had */
} FirnDomTree;

/* What only a few nodes have. It takes the place of the node's pointer to its tree. */
struct _FirnDomAnnex
{
  FirnObject base;
  FirnDomTree *tree; /* not counted */
  FirnDomAnnex *next;
  FirnDomAnnex **link; /* the field that holds this one */
  FirnObject *user_data;
  FirnAttachment *attachments;
  FirnDomWatch *watches;
  GSList *attribute_nodes; /* FirnWeakRef */
  guint observed;
};

struct _FirnDomNode
{
  FirnObject base;
  union
  {
    FirnDomTree *tree;
    FirnDomAnnex *annex;
  };
  FirnDomNode *parent;
  FirnDomNode *next;
  FirnDomNode *previous; /* the first child's is the last */
  guint32 line : 28;
  guint32 has_had_elements : 1; /* as children; a search for elements passes over the others */
  guint32 is_marked : 1;        /* these two are clear, but within a call that sorts or compares */
  guint32 is_on_path : 1;
  guint32 has_outgrown : 1; /* its content was edited, and its trailing memory points to that */
  guint32 type : 4;
  guint32 has_annex : 1;
  guint32 length : 27; /* of the data, or of the list of attributes */
};

G_STATIC_ASSERT (FIRN_DOM_MAX_TEXT_BYTES < 1 << 27);

typedef struct
{
  FirnDomNode node;
  FirnDomNode *first_child;
} FirnDomParent;

/* The values follow the list, in the same memory. */
typedef struct
{
  const FirnDomName *name;
  guint32 offset; /* of the value, from the start of the list */
  guint32 length;
} FirnDomAttribute;

typedef struct
{
  FirnDomParent parent;
  const FirnDomName *name;
  FirnDomAttribute parsed[]; /* always with room for a pointer */
} FirnDomElement;

/* Text, comments and the like. A processing instruction or an entity reference has its name after
 * the data's terminator, and so has an attribute node, whose data is its namespace. Once edited, both
 * are in a GString. */
typedef struct
{
  FirnDomNode node;
  char data[];
} FirnDomLeaf;

typedef struct
{
  FirnDomNode node;
  char *name;
  char *public_id;
  char *system_id;
  char *internal_subset;
  gboolean has_unread_declarations; /* so a reference to an undeclared entity is well-formed */
} FirnDomDoctype;

typedef struct
{
  FirnDomParent parent;
  FirnDomNames names;
  char *source;              /* its name in messages, or NULL */
  char *uri;                 /* of its file, or NULL */
  GPtrArray *warnings;       /* ends in NULL */
  GHashTable *id_attributes; /* from the DTD, by element; or NULL */
  GHashTable *ids;           /* NULL until one is looked for */
  guint64 n_removals;
  GQueue iterators;
  gboolean is_standalone;
  gboolean is_in_use;
} FirnDomDocument;

FIRN_DECLARE_CLASS (FirnDomTree, firn_dom_tree)

const FirnClass *firn_dom_node_get_class (void);

#define FIRN_DOM_IS_THIS_THREADS(object) ((object) != NULL && firn_claim (object))
#define FIRN_DOM_IS_THIS_THREADS_KIND(node, TYPE) \
  (FIRN_DOM_IS_THIS_THREADS (node) && (node)->type == FIRN_DOM_NODE_##TYPE)

static inline FirnDomTree *
firn_dom_tree_of (const FirnDomNode *node)
{
  return node->has_annex ? node->annex->tree : node->tree;
}

static inline FirnDomDocument *
firn_dom_document_of (const FirnDomNode *node)
{
  const FirnDomTree *tree = firn_dom_tree_of (node);

  if (G_UNLIKELY (node->type == FIRN_DOM_NODE_ATTRIBUTE || node->type == FIRN_DOM_NODE_NAMESPACE))
    tree = firn_dom_tree_of (tree->document);

  return (FirnDomDocument *) (tree->document != NULL ? tree->document : tree->root);
}

#define FIRN_DOM_BIT(TYPE) (1U << FIRN_DOM_NODE_##TYPE)

static inline gboolean
firn_dom_is_one_of (const FirnDomNode *node, guint bits)
{
  return (bits >> node->type & 1) != 0;
}

static inline gboolean
firn_dom_can_have_children (const FirnDomNode *node)
{
  return firn_dom_is_one_of (node, FIRN_DOM_BIT (ELEMENT) | FIRN_DOM_BIT (DOCUMENT) |
                                       FIRN_DOM_BIT (DOCUMENT_FRAGMENT));
}

static inline gboolean
firn_dom_is_text (const FirnDomNode *node)
{
  return firn_dom_is_one_of (node, FIRN_DOM_BIT (TEXT) | FIRN_DOM_BIT (CDATA_SECTION));
}

static inline gboolean
firn_dom_is_character_data (const FirnDomNode *node)
{
  return firn_dom_is_text (node) ||
         firn_dom_is_one_of (node, FIRN_DOM_BIT (COMMENT) | FIRN_DOM_BIT (PROCESSING_INSTRUCTION));
}

/* These are never children. Each is a tree of its own, which holds the element. */
static inline gboolean
firn_dom_is_attribute_node (const FirnDomNode *node)
{
  return firn_dom_is_one_of (node, FIRN_DOM_BIT (ATTRIBUTE) | FIRN_DOM_BIT (NAMESPACE));
}

static inline FirnDomNode *
firn_dom_previous_sibling (const FirnDomNode *node)
{
  return node->parent != NULL && node->previous->next != NULL ? node->previous : NULL;
}

static inline FirnDomNode *
firn_dom_first_child (const FirnDomNode *node)
{
  return firn_dom_can_have_children (node) ? ((const FirnDomParent *) node)->first_child : NULL;
}

/* The next node in document order that lies outside this one, but within a subtree. */
static inline FirnDomNode *
firn_dom_after (const FirnDomNode *node, const FirnDomNode *within)
{
  for (; node != within && node != NULL; node = node->parent)
    if (node->next != NULL)
      return node->next;

  return NULL;
}

static inline FirnDomNode *
firn_dom_following (const FirnDomNode *node, const FirnDomNode *within)
{
  FirnDomNode *child = firn_dom_first_child (node);

  return child != NULL ? child : firn_dom_after (node, within);
}

static inline FirnDomNode *
firn_dom_preceding (const FirnDomNode *node)
{
  FirnDomNode *before = firn_dom_previous_sibling (node);

  while (before != NULL && firn_dom_first_child (before) != NULL)
    before = firn_dom_first_child (before)->previous;

  return before != NULL ? before : node->parent;
}

static inline GString **
firn_dom_leaf_get_edited (const FirnDomNode *node)
{
  return (GString **) ((const FirnDomLeaf *) node)->data;
}

static inline const char *
firn_dom_leaf_get_data (const FirnDomNode *node)
{
  return node->has_outgrown ? (*firn_dom_leaf_get_edited (node))->str
                            : ((const FirnDomLeaf *) node)->data;
}

static inline const char *
firn_dom_leaf_get_name (const FirnDomNode *node)
{
  return firn_dom_leaf_get_data (node) + node->length + 1;
}

static inline const FirnDomName *
firn_dom_element_get_name (const FirnDomNode *element)
{
  return ((const FirnDomElement *) element)->name;
}

static inline FirnDomAttribute *
firn_dom_element_get_attributes (const FirnDomElement *element)
{
  if (element->parent.node.has_outgrown)
    return *(FirnDomAttribute *const *) element->parsed;

  return (FirnDomAttribute *) element->parsed;
}

static inline const FirnDomAttribute *
firn_dom_attributes_begin (const FirnDomNode *element)
{
  return firn_dom_element_get_attributes ((const FirnDomElement *) element);
}

/* Returns NULL for no attribute. */
static inline const char *
firn_dom_value_of (const FirnDomNode *element, const FirnDomAttribute *attribute)
{
  return attribute != NULL ? (const char *) firn_dom_attributes_begin (element) + attribute->offset
                           : NULL;
}

#define FIRN_DOM_FOR_EACH_ATTRIBUTE(element, attribute)                         \
  for (const FirnDomAttribute *attribute = firn_dom_attributes_begin (element), \
                              *attributes_end = attribute + (element)->length;  \
       attribute < attributes_end; attribute++)

/* Fills in one attribute of a list, and returns the offset for the next value. */
static inline gsize
firn_dom_attribute_init (FirnDomAttribute *list,
                         gsize position,
                         gsize offset,
                         const FirnDomName *name,
                         const char *value,
                         gsize length)
{
  char *copy = (char *) list + offset;

  list[position] = (FirnDomAttribute){ name, offset, length };
  memcpy (copy, value, length);
  copy[length] = '\0';
  return offset + length + 1;
}

/* These make an unheld, unlinked node of the tree's. They are safe points. */

static inline gpointer
firn_dom_node_alloc (FirnDomTree *tree, FirnDomNodeType type, gsize size)
{
  FirnDomNode *node = firn_alloc (firn_dom_node_get_class (), size);

  node->tree = tree;
  node->type = type;
  return node;
}

static inline FirnDomElement *
firn_dom_element_alloc (FirnDomTree *tree, const FirnDomName *name, gsize attribute_bytes)
{
  FirnDomElement *element =
      firn_dom_node_alloc (tree, FIRN_DOM_NODE_ELEMENT,
                           sizeof (FirnDomElement) + MAX (attribute_bytes, sizeof (gpointer)));

  element->name = name;
  return element;
}

static inline FirnDomNode *
firn_dom_leaf_alloc (FirnDomTree *tree,
                     FirnDomNodeType type,
                     const char *name,
                     const char *data,
                     gsize length)
{
  gsize name_size = name != NULL ? strlen (name) + 1 : 0;
  FirnDomLeaf *leaf = firn_dom_node_alloc (
      tree, type, sizeof (FirnDomLeaf) + MAX (length + 1 + name_size, sizeof (gpointer)));

  leaf->node.length = length;
  memcpy (leaf->data, data, length);
  if (name != NULL)
    memcpy (leaf->data + length + 1, name, name_size);

  return &leaf->node;
}

static inline FirnDomDoctype *
firn_dom_doctype_alloc (FirnDomTree *tree,
                        const char *name,
                        const char *public_id,
                        const char *system_id)
{
  FirnDomDoctype *doctype =
      firn_dom_node_alloc (tree, FIRN_DOM_NODE_DOCUMENT_TYPE, sizeof (FirnDomDoctype));

  doctype->name = g_strdup (name);
  doctype->public_id = g_strdup (public_id);
  doctype->system_id = g_strdup (system_id);
  doctype->has_unread_declarations = system_id != NULL;
  return doctype;
}

/* Links an unlinked node in before a child, or with NULL at the end. */
static inline void
firn_dom_link (FirnDomNode *parent, FirnDomNode *node, FirnDomNode *child)
{
  FirnDomNode **first = &((FirnDomParent *) parent)->first_child;
  FirnDomNode *successor = child != NULL ? child : *first;

  if (node->type == FIRN_DOM_NODE_ELEMENT)
    parent->has_had_elements = TRUE;

  node->parent = parent;
  node->next = child;
  node->previous = successor != NULL ? successor->previous : node;

  if (child == *first)
    *first = node;
  else
    node->previous->next = node;

  if (successor != NULL)
    successor->previous = node;
}

/* No finalizer sees a tree in mid-edit, and the node is held through the safe point at the end. */

static inline FirnInhibitor *
firn_dom_begin_edit (FirnDomNode *node)
{
  firn_ref (node);
  return firn_inhibit ();
}

static inline void
firn_dom_end_edit (FirnDomNode *node, FirnInhibitor *inhibitor)
{
  firn_inhibitor_release (inhibitor);
  firn_unref (node);
}

static inline const char *
firn_dom_null_if_empty (const char *string)
{
  return string != NULL && *string != '\0' ? string : NULL;
}

static inline gboolean
firn_dom_refuse (GError **error, FirnDomError code, const char *message)
{
  g_set_error_literal (error, FIRN_DOM_ERROR, (int) code, message);
  return FALSE;
}

/* firn-dom-tree.c */
FirnDomTree *firn_dom_tree_new (FirnDomNode *document);
FirnDomNode *firn_dom_tree_plant (FirnDomTree *tree, FirnDomNode *root);
void firn_dom_tree_split (FirnDomTree *tree, FirnDomNode *subtree, FirnDomTree *spare);
void firn_dom_tree_join (FirnDomTree *tree, FirnDomTree *other);
gboolean firn_dom_tree_is_surely_alive (FirnDomTree *tree);

/* firn-dom-annex.c */
FirnDomAnnex *firn_dom_annex_ensure (FirnDomNode *node);
void firn_dom_annex_remove_if_empty (FirnDomNode *node);
void firn_dom_annex_move (FirnDomAnnex *annex, FirnDomTree *tree);
void firn_dom_annex_remove (FirnDomNode *node);
FirnAttachment *firn_dom_annex_get_attachments (FirnDomNode *node);
void firn_dom_annex_set_attachments (FirnDomNode *node, FirnAttachment *first);

/* firn-dom-unbinder.c */
gsize firn_dom_unbind (FirnDomTree *tree, gsize limit);
void firn_dom_count_nodes_made (gsize n_nodes);

/* firn-dom-attributes.c */
void firn_dom_element_free_attributes (FirnDomElement *element);
gsize firn_dom_measure_attributes (const FirnDomNode *element);
const FirnDomAttribute *firn_dom_find_attribute (const FirnDomNode *element, const char *qualified);
const FirnDomAttribute *
firn_dom_find_attribute_ns (const FirnDomNode *element, const char *uri, const char *local);

/* firn-dom-attribute-node.c */
FirnDomNode *
firn_dom_attribute_node_get (FirnDomNode *element, FirnDomNodeType type, const FirnDomName *name);
const FirnDomAttribute *firn_dom_attribute_node_find (const FirnDomNode *node);

/* firn-dom-namespaces.c. A binding is a name whose local part is the prefix, or is empty. */
gboolean firn_dom_find_own_binding (const FirnDomNode *element,
                                    const char *prefix,
                                    const FirnDomAttribute *ignored,
                                    const char **uri);
GPtrArray *firn_dom_list_bindings (const FirnDomNode *element);

/* firn-dom-edit.c. These check nothing, and the caller has inhibited the collector. */
void firn_dom_detach (FirnDomNode *node);
void firn_dom_insert (FirnDomNode *parent, FirnDomNode *node, FirnDomNode *child);
void firn_dom_adopt_names (FirnDomDocument *document, FirnDomNode *root);

/* firn-dom-hierarchy.c */
gboolean firn_dom_check_insertion (const FirnDomNode *parent,
                                   const FirnDomNode *node,
                                   const FirnDomNode *child,
                                   gboolean replaces,
                                   GError **error);

/* firn-dom-order.c */
FirnDomPosition firn_dom_compare_places (FirnDomNode *node, FirnDomNode *other);

/* firn-dom-ids.c. These do nothing for a node that is not in an indexed document's own tree. */
void firn_dom_ids_update (FirnDomNode *element, int change);
void firn_dom_ids_update_subtree (FirnDomNode *root, int change);

/* firn-dom-labels.c */
char *firn_dom_node_dup_label (FirnDomNode *node);
char *firn_dom_tree_dup_label (FirnDomTree *tree);

/* firn-dom-iterator.c */
void firn_dom_iterators_step_aside (FirnDomDocument *document, FirnDomNode *leaving);
void firn_dom_iterators_follow_adoption (FirnDomDocument *old_document);

/* firn-dom-create.c */
FirnDomNode *firn_dom_create_leaf (FirnDomNode *document,
                                   FirnDomNodeType type,
                                   const char *name,
                                   const char *data,
                                   GError **error);

/* firn-dom-checks.c */
gboolean firn_dom_check_text (const char *text, GError **error);
gboolean firn_dom_check_delimiters (FirnDomNodeType type, const char *data, GError **error);
const char *firn_dom_find_namespace_fault (const char *uri, const char *prefix);
gboolean firn_dom_check_doctype (const char *name,
                                 const char *public_id,
                                 const char *system_id,
                                 GError **error);
gsize firn_dom_measure_name (const char *text);
gboolean firn_dom_check_name (const char *name, GError **error);
gboolean firn_dom_check_prefixed_name (const char *name, GError **error);
const FirnDomName *firn_dom_check_qualified_name (FirnDomDocument *document,
                                                  const char *uri,
                                                  const char *name,
                                                  GError **error);
