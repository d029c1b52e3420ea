librelix_a_SOURCES += \
	daemon/publish/csv.c daemon/publish/csv.h \
	daemon/publish/format.c daemon/publish/format.h \
	daemon/publish/manifest.c daemon/publish/manifest.h \
	daemon/publish/site.c daemon/publish/site.h \
	daemon/publish/slug.c daemon/publish/slug.h \
	daemon/publish/template.h \
	daemon/publish/template_node.h \
	daemon/publish/template_parse.c \
	daemon/publish/template_render.c \
	daemon/publish/writer.c daemon/publish/writer.h

librelix_a_SOURCES += daemon/cli/publish.c
