// SPDX-License-Identifier: MIT

import Firn from 'gi://Firn?version=1';
import FirnDom from 'gi://FirnDom?version=1';
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import System from 'system';

const encode = xml => new TextEncoder().encode(xml);
const parse = xml => FirnDom.parse_bytes(encode(xml), 'test.xml');

function same(actual, expected) {
    if (actual !== expected)
        throw new Error(`${actual} is not ${expected}`);
}

function settle() {
    while (GLib.MainContext.default().iteration(false))
        continue;
}

// A callback is released by Firn, and then its closure by JavaScript.
function countNodes() {
    for (let i = 0; i < 3; i++) {
        settle();
        System.gc();
        Firn.collect();
    }
    return FirnDom.get_stats().nodes_alive;
}

const tests = {
    queryAndEdit() {
        const document = parse("<r><a x='1'/><a x='2'/></r>");
        const variables = {x: FirnDom.Value.new_number(2)};
        const second = FirnDom.XPath.new('//a[@x = $x]', null).evaluate(document, variables).get_node(0);

        second.append_child(document.create_text('<é>'));
        same(second.is_same(document.get_elements_by_tag_name('a')[1]), true);
        same(second.serialize(FirnDom.WriteFlags.PLAIN)[0], '<a x="2">&lt;é&gt;</a>');
        same(countNodes(), 5);
    },

    errors() {
        let caught = null;
        try {
            parse('<a></b>');
        } catch (error) {
            caught = error;
        }
        same(caught.matches(FirnDom.Error, FirnDom.Error.MALFORMED), true);
    },

    listenerThatCapturesItsNode() {
        const lifetime = new Gio.Cancellable();
        const kept = [];

        (() => {
            const document = parse('<a/>');
            document.add_event_listener('go', 0, lifetime, node => kept.push(node, document));
            document.dispatch_event(FirnDom.Event.new('go', 0, null));
        })();
        same(kept[0].is_same(kept[1]), true);
        kept.length = 0;
        same(countNodes(), 2);
        lifetime.cancel();
    },

    observerAndList() {
        const heard = [];
        const root = parse('<r/>').get_document_element();
        const children = FirnDom.ChildList.new(root, FirnDom.Show.ELEMENT);
        const observer = FirnDom.Observer.new((_, mutations) => heard.push(...mutations));

        observer.observe(root, FirnDom.ObserveFlags.CHILD_LIST);
        root.append_child(root.parse_fragment('<a/><b/>'));
        countNodes();
        same(heard.map(each => each.get_child().get_name()).join(), 'a,b');
        same(children.get_item(1).get_node().get_name(), 'b');
        observer.disconnect();
        heard.length = 0;
    },

    async() {
        const loader = FirnDom.Loader.new_for_bytes(encode('<r><a/><a/></r>'), null);
        let document = null;

        loader.load_async(null, (source, result) => (document = source.load_finish(result)));
        while (document === null)
            GLib.MainContext.default().iteration(true);
        same(document.evaluate('count(//a)').get_number(), 2);
        document = null;
    },

    collector() {
        const before = Firn.get_stats().full_collections;

        Firn.collect();
        same(Firn.get_stats().full_collections > before, true);
        same(parse('<a/>').explain().includes('has 1 undeclared reference'), true);
        same(Firn.explain(new Gio.Menu()).includes('is kept alive'), true);
    },
};

Object.entries(tests).forEach(([name, test], i) => {
    test();
    same(countNodes(), 0);
    print(`ok ${i + 1} ${name}`);
});
print(`1..${Object.keys(tests).length}`);

// All of this is alive at exit.
globalThis.last = parse('<a/>');
globalThis.last.add_event_listener('go', 0, null, () => globalThis.last);
