relix_SOURCES += daemon/cli/main.c
