<?xml version="1.0" encoding="UTF-8"?>
<library xmlns="urn:example:library">
  <!-- A small document for the tests. -->
  <book id="1" language="de"><title>Gletscher &amp; Firn</title><note>Über Eis</note></book>
  <book id="2" language="fr"><title>Névé</title><note><![CDATA[1 < 2]]></note></book>
</library>
