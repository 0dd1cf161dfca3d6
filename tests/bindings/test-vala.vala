// SPDX-License-Identifier: MIT

int n_pages;

class Page : Object {
    public Page? twin;

    static construct {
        Firn.add_adapter (typeof (Page),
            (self, visitor) => visitor.add_object (((Page) self).twin, "twin", DEFAULT),
            (self) => { ((Page) self).twin = null; },
            null);
    }

    construct {
        Firn.gobject_track (this);
        n_pages++;
    }

    ~Page () {
        n_pages--;
    }
}

delegate void Check () throws Error;

FirnDom.Node parse (string xml) throws Error {
    return FirnDom.parse_bytes (new Bytes (xml.data), "test.xml");
}

void run (Check check) {
    try {
        check ();
    } catch (Error failure) {
        Test.fail_printf ("%s", failure.message);
    }

    Firn.collect ();
    assert_true (FirnDom.get_stats ().nodes_alive == 0);
}

void check_cycle () {
    var page = new Page ();
    page.twin = new Page ();
    page.twin.twin = page;
    assert_true ("Page.twin -> Page" in Firn.explain (page.twin));

    var n_before = Firn.get_stats ().groups_unlinked;
    page = null;
    while (n_pages > 0) {
        MainContext.default ().iteration (true);
    }
    assert_true (Firn.get_stats ().groups_unlinked == n_before + 1);
}

void check_query_and_edit () throws Error {
    var document = parse ("<r><a/><a/></r>");
    var second = document.select_first ("//a[2]");

    second.append_child (document.create_text ("<é>"));
    assert_true (document.get_elements_by_tag_name ("a")[1] == second);
    document = null;
    assert_true (second.serialize (PLAIN, null) == "<a>&lt;é&gt;</a>");
}

void check_error () throws Error {
    try {
        parse ("<a></b>");
        Test.fail ();
    } catch (FirnDom.Error.MALFORMED failure) {
        assert_true (failure.message.has_prefix ("test.xml:1:"));
    }
}

void check_listener () throws Error {
    var document = parse ("<a/>");
    var lifetime = new Cancellable ();

    document.add_event_listener ("go", DEFAULT, lifetime, (node, event) => {
        assert_true (node == document);
        event.prevent_default ();
    });
    assert_false (document.dispatch_event (new FirnDom.Event ("go", CANCELABLE, null)));
    lifetime.cancel ();
}

void check_async () throws Error {
    var loader = new FirnDom.Loader.for_bytes (new Bytes ("<r><a/><a/></r>".data), null);
    AsyncResult? result = null;

    loader.load_async.begin (null, (source, finished) => { result = finished; });
    while (result == null) {
        MainContext.default ().iteration (true);
    }
    assert_true (loader.load_async.end (result).evaluate ("count(//a)").get_number () == 2);
}

int main (string[] args) {
    Test.init (ref args);
    Test.add_func ("/vala/cycle", check_cycle);
    Test.add_func ("/vala/query-and-edit", () => run (check_query_and_edit));
    Test.add_func ("/vala/error", () => run (check_error));
    Test.add_func ("/vala/listener", () => run (check_listener));
    Test.add_func ("/vala/async", () => run (check_async));
    return Test.run ();
}
