# SPDX-License-Identifier: MIT

import gc
import subprocess
import sys
import threading
import unittest

import gi

for namespace in ("Firn", "FirnDom", "FirnGc"):
    gi.require_version(namespace, "1")
from gi.repository import Firn, FirnDom, FirnGc, Gio, GLib  # noqa: E402


def parse(xml):
    return FirnDom.parse_bytes(GLib.Bytes.new(xml.encode()), "test.xml")


def count_nodes():
    gc.collect()
    Firn.collect()
    return FirnDom.get_stats().nodes_alive


def settle():
    while GLib.MainContext.default().iteration(False):
        pass


def send(node):
    return node.dispatch_event(FirnDom.Event.new("go", FirnDom.EventFlags.BUBBLES, None))


class Test(unittest.TestCase):
    def tearDown(self):
        settle()
        self.assertEqual(count_nodes(), 0)

    def test_query_and_edit(self):
        document = parse("<r><a x='1'/><a x='2'/></r>")
        xpath = FirnDom.XPath.new("//a[@x = $x]", ["p=urn:p"])
        second = xpath.evaluate(document, {"x": FirnDom.Value.new_number(2)}).get_node(0)

        second.append_child(document.create_text("<é>"))
        self.assertEqual(second, document.select_first("//a[2]"))
        del document
        self.assertEqual(count_nodes(), 5)
        self.assertEqual(second.serialize(FirnDom.WriteFlags.PLAIN)[0], '<a x="2">&lt;é&gt;</a>')

    def test_errors(self):
        with self.assertRaisesRegex(GLib.Error, "test.xml:1:") as caught:
            parse("<a></b>")
        self.assertTrue(caught.exception.matches(FirnDom.error_quark(), FirnDom.Error.MALFORMED))
        with self.assertRaisesRegex(GLib.Error, "character 3"):
            parse("<a/>").evaluate("a[")

    def test_listener_gets_its_node(self):
        kept = []
        document = parse("<a/>")
        document.add_event_listener("go", 0, None, lambda node, event: kept.append((node, event)))
        send(document.get_first_child())
        del document

        self.assertEqual(count_nodes(), 2)
        self.assertEqual(kept[0][1].get_target().get_parent(), kept[0][0])
        kept.clear()

    def test_listener_that_captures_its_node(self):
        def listen(lifetime):
            document = parse("<a/>")
            document.add_event_listener("go", 0, lifetime, lambda *_: document.normalize())

        lifetime = Gio.Cancellable()
        listen(lifetime)
        self.assertEqual(count_nodes(), 2)
        lifetime.cancel()

    def test_observer_and_list(self):
        heard = []
        document = parse("<r/>")
        root = document.get_document_element()
        children = FirnDom.ChildList.new(root, FirnDom.Show.ELEMENT)
        observer = FirnDom.Observer.new(lambda _, mutations: heard.extend(mutations))
        observer.observe(root, FirnDom.ObserveFlags.CHILD_LIST)

        root.append_child(root.parse_fragment("<a/><b/>"))
        settle()
        count_nodes()
        self.assertEqual([each.get_child().get_name() for each in heard], ["a", "b"])
        self.assertEqual([each.get_node().get_name() for each in children], ["a", "b"])
        root.get_first_child().remove()
        self.assertEqual(observer.take_records()[0].get_child().get_name(), "a")
        heard.clear()

    def test_async_and_records(self):
        results, names = [], []
        loader = FirnDom.Loader.new_for_bytes(GLib.Bytes.new(b"<r><a/><a/></r>"), None)
        loader.connect("progress", lambda _, n_read, size: results.append(n_read))
        loader.load_async(None, lambda _, result: results.append(loader.load_finish(result)))
        while len(results) < 2:
            GLib.MainContext.default().iteration(True)

        self.assertEqual(results[0], 15)
        self.assertEqual(results.pop().evaluate("count(//a)").get_number(), 2)
        loader.load_records("a", lambda record, _: not names.append(record.get_name()), None, None)
        self.assertEqual(names, ["a", "a"])

    def test_collector(self):
        document = parse("<a/>")
        before = Firn.get_stats().full_collections

        Firn.collect()
        self.assertGreater(Firn.get_stats().full_collections, before)
        self.assertRegex(document.explain(), "Root FirnDomNode .* has 1 undeclared reference")
        self.assertRegex(Firn.explain(Gio.Menu()), "GMenu .* is kept alive")
        self.assertEqual(int(FirnGc.Kind.YOUNG), 0)

    def test_release_on_another_thread(self):
        document = parse("<r><a/></r>")
        things = [document.evaluate("//a"), FirnDom.Iterator.new(document, FirnDom.Show.ALL)]
        things += [FirnDom.ChildList.new(document, FirnDom.Show.ALL), document]
        del document

        thread = threading.Thread(target=things.clear)
        thread.start()
        thread.join()

    def test_made_on_another_thread(self):
        made = []
        thread = threading.Thread(target=lambda: (made.append(parse("<a/>")), Firn.hand_over()))
        thread.start()
        thread.join()
        self.assertEqual(made.pop().get_first_child().get_name(), "a")

    def run_script(self, body):
        prelude = "import gi, threading\ngi.require_version('FirnDom', '1')\n"
        prelude += "from gi.repository import FirnDom, GLib\n"
        prelude += "d = FirnDom.parse_bytes(GLib.Bytes.new(b'<a/>'), None)\n"
        result = subprocess.run([sys.executable, "-c", prelude + body], capture_output=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr.decode()

    def test_exit_with_all_alive(self):
        body = "d.add_event_listener('go', 0, None, lambda *_: d)\n"
        body += "o = FirnDom.Observer.new(lambda *_: d)\n"
        body += "o.observe(d, FirnDom.ObserveFlags.CHILD_LIST); d.get_first_child().remove()"
        self.assertEqual(self.run_script(body), "")

    def test_use_on_another_thread_is_refused(self):
        body = "t = threading.Thread(target=lambda: (d.get_first_child(), d.evaluate('/')))\n"
        self.assertIn("CRITICAL", self.run_script(body + "t.start(); t.join()"))

    def test_nothing_takes_a_bare_pointer(self):
        for module in (Firn, FirnDom, FirnGc):
            infos = gi.Repository.get_default().get_infos(module._namespace)
            functions = [each for each in infos if isinstance(each, gi._gi.FunctionInfo)]
            functions += [m for each in infos for m in getattr(each, "get_methods", list)()]
            for function in functions:
                self.assertNotIn(function.get_name(), ("ref", "unref", "free"))
                names = [argument.get_name() for argument in function.get_arguments()]
                self.assertFalse({"cell", "slot", "participant", "klass"} & set(names), function)


unittest.main()
