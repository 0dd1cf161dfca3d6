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
 *                  │         └──▶ user data
 *                  └──▶ document node, if the tree is detached */

#pragma once

#include "tree/firn-dom-names-private.h"

#include <firn/firn-dom.h>

typedef struct _FirnDomAnnex FirnDomAnnex;

typedef struct
{
  FirnObject base;
  FirnDomNode *root;     /* while it is being unbound, the first node left */
  FirnDomNode *document; /* NULL if the root is the document */
  FirnDomAnnex *annexes;
  guint64 alive_until; /* the generation stamp */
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
  guint32 line : 31;
  guint32
      has_outgrown : 1; /* its trailing memory holds a pointer to its content, which was edited */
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
 * the data's terminator. */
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
  GPtrArray *warnings; /* ends in NULL */
  gboolean is_standalone;
  gboolean is_in_use;
} FirnDomDocument;

FIRN_DECLARE_CLASS (FirnDomTree, firn_dom_tree)

const FirnClass *firn_dom_node_get_class (void);

#define FIRN_DOM_IS_THIS_THREADS_NODE(node) ((node) != NULL && firn_claim (node))
#define FIRN_DOM_IS_THIS_THREADS(node, TYPE) \
  (FIRN_DOM_IS_THIS_THREADS_NODE (node) && (node)->type == FIRN_DOM_NODE_##TYPE)

static inline FirnDomTree *
firn_dom_tree_of (const FirnDomNode *node)
{
  return node->has_annex ? node->annex->tree : node->tree;
}

static inline FirnDomDocument *
firn_dom_document_of (const FirnDomNode *node)
{
  const FirnDomTree *tree = firn_dom_tree_of (node);

  return (FirnDomDocument *) (tree->document != NULL ? tree->document : tree->root);
}

static inline gboolean
firn_dom_can_have_children (const FirnDomNode *node)
{
  return node->type == FIRN_DOM_NODE_ELEMENT || node->type == FIRN_DOM_NODE_DOCUMENT;
}

static inline FirnDomNode *
firn_dom_first_child (const FirnDomNode *node)
{
  return firn_dom_can_have_children (node) ? ((const FirnDomParent *) node)->first_child : NULL;
}

/* The next node in document order that lies within a subtree. */
static inline FirnDomNode *
firn_dom_following (const FirnDomNode *node, const FirnDomNode *within)
{
  if (firn_dom_first_child (node) != NULL)
    return firn_dom_first_child (node);

  for (; node != within && node != NULL; node = node->parent)
    if (node->next != NULL)
      return node->next;

  return NULL;
}

static inline const char *
firn_dom_leaf_get_name (const FirnDomNode *node)
{
  return ((const FirnDomLeaf *) node)->data + node->length + 1;
}

static inline FirnDomAttribute *
firn_dom_element_get_attributes (const FirnDomElement *element)
{
  if (element->parent.node.has_outgrown)
    return *(FirnDomAttribute *const *) element->parsed;

  return (FirnDomAttribute *) element->parsed;
}

static inline const char *
firn_dom_attribute_get_value (const FirnDomElement *element, const FirnDomAttribute *attribute)
{
  return (const char *) firn_dom_element_get_attributes (element) + attribute->offset;
}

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
  FirnDomLeaf *leaf =
      firn_dom_node_alloc (tree, type, sizeof (FirnDomLeaf) + length + 1 + name_size);

  leaf->node.length = length;
  memcpy (leaf->data, data, length);
  if (name != NULL)
    memcpy (leaf->data + length + 1, name, name_size);

  return &leaf->node;
}

/* Links an unlinked node in before a child, or with NULL at the end. */
static inline void
firn_dom_link (FirnDomNode *parent, FirnDomNode *node, FirnDomNode *child)
{
  FirnDomNode **first = &((FirnDomParent *) parent)->first_child;
  FirnDomNode *successor = child != NULL ? child : *first;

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

/* firn-dom-tree.c */
FirnDomTree *firn_dom_tree_new (FirnDomNode *document);
FirnDomNode *firn_dom_tree_plant (FirnDomTree *tree, FirnDomNode *root);
void firn_dom_tree_split (FirnDomTree *tree, FirnDomNode *subtree, FirnDomTree *spare);
void firn_dom_tree_join (FirnDomTree *tree, FirnDomTree *other);
gboolean firn_dom_tree_is_surely_alive (FirnDomTree *tree);

/* firn-dom-annex.c */
void firn_dom_annex_move (FirnDomAnnex *annex, FirnDomTree *tree);
void firn_dom_annex_remove (FirnDomNode *node);
FirnAttachment *firn_dom_annex_get_attachments (FirnDomNode *node);
void firn_dom_annex_set_attachments (FirnDomNode *node, FirnAttachment *first);

/* firn-dom-unbinder.c */
gsize firn_dom_unbind (FirnDomTree *tree, gsize limit);
void firn_dom_count_nodes_made (gsize n_nodes);

/* firn-dom-attributes.c */
void firn_dom_element_free_attributes (FirnDomElement *element);

/* firn-dom-checks.c */
gboolean firn_dom_check_text (const char *text, GError **error);
const char *firn_dom_find_namespace_fault (const char *uri, const char *prefix);
gboolean firn_dom_check_name (const char *name, GError **error);
const FirnDomName *firn_dom_check_qualified_name (FirnDomDocument *document,
                                                  const char *uri,
                                                  const char *name,
                                                  GError **error);
