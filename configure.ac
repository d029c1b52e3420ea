AC_INIT([relix], [1.1.0])
AC_CONFIG_SRCDIR([metrics/run.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_RANLIB
AC_CHECK_TOOL([AR], [ar])
AC_SUBST([ARFLAGS], [cr])

PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.74 jansson >= 2.14 libpq libevent >= 2.1
    libevent_pthreads libmicrohttpd >= 0.9.75 libcurl >= 7.85 inih libxxhash yaml-0.1 libzip libzstd zlib])
AC_CHECK_LIB([csv], [csv_parse], [], [AC_MSG_ERROR([libcsv is missing])])
AC_CHECK_LIB([gsl], [gsl_rng_alloc], [], [AC_MSG_ERROR([GSL is missing])], [-lm])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_NOTICE([make check needs cmocka])])
AC_CACHE_CHECK([for a Python that has pytest], [ac_cv_path_PYTHON],
    [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
        [$ac_path_PYTHON -c 'import pytest, xdist, psycopg2, jsonschema' 2>/dev/null &&
            ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:],
        [ac_cv_path_PYTHON=python3], [/usr/bin$PATH_SEPARATOR$PATH])])
AC_SUBST([PYTHON], [$ac_cv_path_PYTHON])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
