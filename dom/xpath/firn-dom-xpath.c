/* SPDX-License-Identifier: MIT */

/* Compiling an expression, and setting up its evaluation. */

#include "xpath/firn-xpath-run-private.h"

/**
 * FirnDomXPath:
 *
 * A compiled XPath 1.0 expression. It never changes, so any number of threads may use it, on any documents.
 */

G_DEFINE_BOXED_TYPE (FirnDomXPath, firn_dom_xpath, firn_dom_xpath_ref, firn_dom_xpath_unref)

static void
clear_name (gpointer name)
{
  g_free (((FirnXPathName *) name)->prefix);
  g_free (((FirnXPathName *) name)->local);
}

static GArray *
new_names (void)
{
  GArray *names = g_array_new (FALSE, FALSE, sizeof (FirnXPathName));

  g_array_set_clear_func (names, clear_name);
  return names;
}

static gboolean
add_namespace (FirnDomXPath *self, const char *binding, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (binding, -1);
  gsize length = firn_dom_measure_name (valid);

  if (valid[length] != '=')
    {
      g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_XPATH,
                   "“%s” is not of the form PREFIX=URI", valid);
      return FALSE;
    }

  g_hash_table_insert (self->namespaces, g_strndup (valid, length), g_strdup (valid + length + 1));
  return TRUE;
}

/**
 * firn_dom_xpath_new:
 * @expression: the expression
 * @namespaces: (array zero-terminated=1) (nullable): strings of the form `PREFIX=URI`; with no prefix, the
 *   namespace of the element names that have none
 * @error: return location for an error
 *
 * Compiles an expression. A prefix that is not given here means what it does at the context node, and `_`
 * means the default namespace there. An error's message gives its position.
 *
 * Returns: (transfer full): the compiled expression, or `NULL` on failure
 */
FirnDomXPath *
firn_dom_xpath_new (const char *expression, const char *const *namespaces, GError **error)
{
  g_autoptr (FirnDomXPath) self = NULL;
  const char *end;

  g_return_val_if_fail (expression != NULL, NULL);

  self = g_atomic_rc_box_new0 (FirnDomXPath);
  self->text = g_strdup (expression);
  self->namespaces = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->exprs = g_ptr_array_new_with_free_func (firn_xpath_expr_free);
  self->names = new_names ();
  self->variables = new_names ();

  for (; namespaces != NULL && *namespaces != NULL; namespaces++)
    if (!add_namespace (self, *namespaces, error))
      return NULL;

  if (g_utf8_validate (expression, -1, &end))
    return firn_xpath_parse (self, error) ? g_steal_pointer (&self) : NULL;

  firn_xpath_set_error (error, FIRN_DOM_ERROR_XPATH, self, end - expression, "Invalid UTF-8");
  return NULL;
}

/**
 * firn_dom_xpath_ref: (skip)
 * @xpath: an expression
 *
 * Adds a reference.
 *
 * Returns: (transfer full): @xpath
 */
FirnDomXPath *
firn_dom_xpath_ref (FirnDomXPath *xpath)
{
  return g_atomic_rc_box_acquire (xpath);
}

static void
clear_xpath (gpointer data)
{
  FirnDomXPath *self = data;

  g_free (self->text);
  g_hash_table_unref (self->namespaces);
  g_ptr_array_unref (self->exprs);
  g_array_unref (self->names);
  g_array_unref (self->variables);
}

/**
 * firn_dom_xpath_unref: (skip)
 * @xpath: (transfer full): an expression
 *
 * Releases a reference.
 */
void
firn_dom_xpath_unref (FirnDomXPath *xpath)
{
  g_atomic_rc_box_release_full (xpath, clear_xpath);
}

static gboolean
refuse_name (const FirnXPathRun *run,
             const FirnXPathName *name,
             const char *what,
             const char *fault,
             GError **error)
{
  g_autofree char *message = g_strdup_printf (
      "The %s “%s” %s", what, name->prefix != NULL ? name->prefix : name->local, fault);

  firn_xpath_set_error (error, FIRN_DOM_ERROR_XPATH, run->xpath, name->position, message);
  return FALSE;
}

static gboolean
bind_prefixes (FirnXPathRun *run, FirnDomNode *node, GError **error)
{
  for (guint i = 0; i < run->xpath->names->len; i++)
    {
      const FirnXPathName *name = &g_array_index (run->xpath->names, FirnXPathName, i);
      const char *prefix = name->prefix != NULL ? name->prefix : "";
      const char *uri = name->prefix != NULL || name->is_of_element
                            ? g_hash_table_lookup (run->xpath->namespaces, prefix)
                            : NULL;

      if (uri == NULL && name->prefix != NULL)
        uri = firn_dom_node_lookup_namespace_uri (node, prefix);

      if (uri == NULL && g_str_equal (prefix, "_"))
        uri = firn_dom_node_lookup_namespace_uri (node, NULL);
      else if (uri == NULL && name->prefix != NULL)
        return refuse_name (run, name, "prefix", "is not bound to a namespace", error);

      run->names[i].wanted_uri = firn_dom_null_if_empty (uri);
    }

  return TRUE;
}

static gboolean
bind_variables (FirnXPathRun *run, GHashTable *variables, GError **error)
{
  for (guint i = 0; i < run->xpath->variables->len; i++)
    {
      const FirnXPathName *name = &g_array_index (run->xpath->variables, FirnXPathName, i);
      FirnDomValue *value = variables != NULL ? g_hash_table_lookup (variables, name->local) : NULL;

      if (!FIRN_DOM_IS_THIS_THREADS (value))
        continue;

      run->variables[i] = firn_xpath_value_load (value, run);
      if (name->needs_nodes && run->variables[i].kind != FIRN_DOM_VALUE_NODES)
        return refuse_name (run, name, "variable", "is not a set of nodes", error);
    }

  return TRUE;
}

static void
end_run (FirnXPathRun *run)
{
  for (FirnXPathSet *set = run->spare_sets, *next; set != NULL; set = next)
    {
      next = set->next_spare;
      firn_xpath_set_free (set);
    }

  g_ptr_array_unref (run->shared_sets);
  g_ptr_array_unref (run->scratch);
  g_free (run->names);
  g_free (run->variables);
  g_free (run->kept);
}

static gboolean
evaluate (const FirnDomXPath *self,
          FirnDomNode *node,
          GHashTable *variables,
          FirnDomValue *result,
          GError **error)
{
  FirnXPathRun run = {
    .xpath = self,
    .names = g_new0 (FirnXPathBoundName, self->names->len),
    .variables = g_new0 (FirnXPathValue, self->variables->len),
    .kept = g_new0 (FirnXPathKept, self->n_kept),
    .shared_sets = g_ptr_array_new_with_free_func (firn_xpath_set_free),
    .scratch = g_ptr_array_new_with_free_func (g_free),
  };
  FirnXPathContext context = { &run, .position = 1, .size = 1 };
  gboolean is_ready =
      (firn_xpath_item_init (&context.item, node) ||
       firn_dom_refuse (error, FIRN_DOM_ERROR_NOT_FOUND, "The attribute has been removed")) &&
      bind_prefixes (&run, node, error) && bind_variables (&run, variables, error);

  if (is_ready)
    firn_xpath_value_store (result, &context, self->top);

  if (run.unbound != NULL)
    refuse_name (&run, run.unbound, "variable", "has no value", error);

  end_run (&run);
  return is_ready && run.unbound == NULL;
}

/**
 * firn_dom_xpath_evaluate:
 * @xpath: an expression
 * @node: the context node
 * @variables: (element-type utf8 FirnDomValue) (nullable): values by name, without the `$`
 * @error: return location for an error
 *
 * Evaluates an expression. `/` is the root of the node's tree, whether or not that is a document. This is a
 * safe point.
 *
 * Returns: (transfer full): the result, or `NULL` if a prefix or a variable is not bound
 */
FirnDomValue *
firn_dom_xpath_evaluate (FirnDomXPath *xpath,
                         FirnDomNode *node,
                         GHashTable *variables,
                         GError **error)
{
  g_autoptr (FirnDomNode) held = NULL;
  g_autoptr (FirnDomValue) result = NULL;

  g_return_val_if_fail (xpath != NULL && FIRN_DOM_IS_THIS_THREADS (node), NULL);

  held = firn_ref (node);
  result = firn_dom_value_new_nodes (NULL, 0);
  return evaluate (xpath, held, variables, result, error) ? g_steal_pointer (&result) : NULL;
}

/**
 * firn_dom_node_evaluate:
 * @node: the context node
 * @expression: an XPath 1.0 expression
 * @error: return location for an error
 *
 * Compiles an expression and evaluates it once, as [ctor@XPath.new] and [method@XPath.evaluate] do.
 *
 * Returns: (transfer full): the result, or `NULL` on failure
 */
FirnDomValue *
firn_dom_node_evaluate (FirnDomNode *node, const char *expression, GError **error)
{
  g_autoptr (FirnDomXPath) xpath = firn_dom_xpath_new (expression, NULL, error);

  return xpath != NULL ? firn_dom_xpath_evaluate (xpath, node, NULL, error) : NULL;
}

/**
 * firn_dom_node_select_first:
 * @node: the context node
 * @expression: an XPath 1.0 expression for a set of nodes
 * @error: return location for an error
 *
 * Does what [method@Node.evaluate] does, and takes the first node.
 *
 * Returns: (transfer full) (nullable): the node; or `NULL` if there is none, or on failure
 */
FirnDomNode *
firn_dom_node_select_first (FirnDomNode *node, const char *expression, GError **error)
{
  g_autoptr (FirnDomValue) value = firn_dom_node_evaluate (node, expression, error);

  if (value != NULL && firn_dom_value_get_kind (value) != FIRN_DOM_VALUE_NODES)
    firn_dom_refuse (error, FIRN_DOM_ERROR_XPATH, "The expression does not give nodes");

  return value != NULL && firn_dom_value_get_n_nodes (value) > 0
             ? firn_ref (firn_dom_value_get_node (value, 0))
             : NULL;
}
