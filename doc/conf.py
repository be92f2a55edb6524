# SPDX-License-Identifier: GPL-2.0-only
"""Sphinx's settings for the manual."""

from importlib.metadata import version as installed_version

project = "adhoc-charging"
release = installed_version(project)
html_show_copyright = False
highlight_language = "text"
