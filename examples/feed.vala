// SPDX-License-Identifier: MIT
// A class that declares what it owns, and a query. Build it with `valac --pkg firn-dom-1`.

class Reader : Object {
    public Reader? twin;

    static construct {
        Firn.add_adapter (typeof (Reader),
            (self, visitor) => visitor.add_object (((Reader) self).twin, "twin", DEFAULT),
            (self) => { ((Reader) self).twin = null; },
            null);
    }

    construct {
        Firn.gobject_track (this);
    }

    ~Reader () {
        print ("collected\n");
    }
}

void main () {
    var xml = "<feed xmlns='urn:feed'><entry>snow</entry><entry>ice</entry></feed>";

    try {
        var document = FirnDom.parse_bytes (new Bytes (xml.data), "feed.xml");
        print ("%s\n", document.evaluate ("//_:entry[last()]").get_string ());
    } catch (Error error) {
        printerr ("%s\n", error.message);
    }

    var reader = new Reader ();
    reader.twin = reader;
    reader = null;
    Firn.collect ();
}
