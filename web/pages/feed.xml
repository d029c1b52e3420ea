<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:uuid:{{id}}</id>
  <title>{{site.title}}</title>
  <subtitle>New agents and significant changes</subtitle>
  <updated>{{updated}}</updated>
  <author><name>{{site.title}}</name></author>
  <generator>{{site.program}}</generator>
  <link rel="self" href="{{site.url}}feed.xml"/>
  <link href="{{site.url}}index.html"/>
  {{#each entries}}
  <entry>
    <id>urn:uuid:{{id}}</id>
    {{#with event}}
    <title>{{#if simulated}}[simulated] {{/if}}{{#if before}}{{agent}} on {{benchmark}}: {{metric}} {{#if rose}}rose{{else}}fell{{/if}} to {{figure.value}}{{else}}New on {{benchmark}}: {{agent}}{{/if}}</title>
    <updated>{{at}}</updated>
    <link href="{{$site.url}}benchmarks/{{benchmark|slug}}/agents/{{agent|slug}}.html"/>
    <summary>Its {{metric}} is {{>event}}.{{#with before}} On {{at|date}} it was {{>event}}.{{/with}}{{#each adjustments}} {{this}}{{/each}}</summary>
    {{/with}}
  </entry>
  {{/each}}
</feed>
