# shellcheck shell=bash
# shellcheck disable=SC2034 # The script "subject" reads these variables.
# An earlier release of three subjects, in the form of ../subjects/recipes.sh.

install_jsoneditor_old() { unpack jsoneditor@9.10.5; }
start_jsoneditor_old() { app=$PWD; }

install_adminlte_old() { unpack admin-lte@2.3.8; }
start_adminlte_old() { app=$PWD; }

install_svgedit_old() { unpack svgedit@7.3.8; }
start_svgedit_old() { app=$PWD/dist/editor; }
