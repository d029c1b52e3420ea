librelix_a_SOURCES += \
	daemon/runner/perturb/faults.c daemon/runner/perturb/faults.h \
	daemon/runner/perturb/names.c daemon/runner/perturb/names.h \
	daemon/runner/perturb/parameters.c daemon/runner/perturb/parameters.h \
	daemon/runner/perturb/perturber.c daemon/runner/perturb/perturber.h \
	daemon/runner/perturb/results.c daemon/runner/perturb/results.h \
	daemon/runner/perturb/reword.c daemon/runner/perturb/reword.h \
	daemon/runner/protocols/chat.c \
	daemon/runner/protocols/exact_json.c daemon/runner/protocols/exact_json.h \
	daemon/runner/protocols/messages.c \
	daemon/runner/protocols/payload.c daemon/runner/protocols/payload.h \
	daemon/runner/protocols/protocol.c daemon/runner/protocols/protocol.h \
	daemon/runner/protocols/reply.c daemon/runner/protocols/reply.h \
	daemon/runner/protocols/responses.c \
	daemon/runner/proxy/client_response.c daemon/runner/proxy/client_response.h \
	daemon/runner/proxy/model_calls.c daemon/runner/proxy/model_calls.h \
	daemon/runner/proxy/proxy.c daemon/runner/proxy/proxy.h \
	daemon/runner/proxy/recording.c daemon/runner/proxy/recording.h \
	daemon/runner/proxy/upstream.c daemon/runner/proxy/upstream.h \
	daemon/runner/run/batch.c daemon/runner/run/batch.h \
	daemon/runner/run/judging.c daemon/runner/run/judging.h \
	daemon/runner/run/paraphrases.c daemon/runner/run/paraphrases.h \
	daemon/runner/run/process.c daemon/runner/run/process.h \
	daemon/runner/run/record.c daemon/runner/run/record.h \
	daemon/runner/run/relative_paths.c daemon/runner/run/relative_paths.h \
	daemon/runner/run/runner.c daemon/runner/run/runner.h \
	daemon/runner/run/schedule.c daemon/runner/run/schedule.h \
	daemon/runner/run/task_file.c daemon/runner/run/task_file.h \
	daemon/runner/run/tasks.c daemon/runner/run/tasks.h \
	daemon/runner/run/worker.c daemon/runner/run/worker.h
