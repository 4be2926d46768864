# Installs what the editors' tests need. They also need the Python package: CODEMEND names its program.
export CODEMEND ?= $(abspath ../../.venv/bin/codemend)
CACHE := $(abspath ../../.cache)
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

apt_install = { $(SUDO) apt-get update -qq && \
	$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(1); }

# $(call apt,PROGRAM,PACKAGES) installs the packages unless the program is on PATH.
apt = command -v $(1) || $(call apt_install,$(2))

# $(call conda,PACKAGE) makes the environment that holds the target, PREFIX/bin/PROGRAM.
conda = micromamba create --yes --quiet --prefix $(abspath $(@D)/..) --channel conda-forge $(1)
