<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:uuid:{{id}}</id>
  <title>{{site.title}}</title>
  <subtitle>New agents, changes, critical violations and retractions</subtitle>
  <updated>{{updated}}</updated>
  <author><name>{{site.title}}</name></author>
  <generator>{{site.program}}</generator>
  <link rel="self" href="{{site.url}}feed.xml"/>
  <link href="{{site.url}}index.html"/>
  {{#each entries}}
  <entry>
    <id>urn:uuid:{{id}}</id>
    <title>{{title}}</title>
    <updated>{{updated}}</updated>
    <category term="{{kind}}"/>
    <link href="{{$site.url}}benchmarks/{{benchmark|slug}}/agents/{{agent|slug}}.html"/>
    <summary>{{summary}}</summary>
  </entry>
  {{/each}}
</feed>
