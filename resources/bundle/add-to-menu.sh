#!/bin/sh
# Adds this copy of GiniTree to the user's applications menu, and has it open .ginitree files.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages"

cat > "$data/applications/ginitree.desktop" <<END
[Desktop Entry]
Type=Application
Name=GiniTree
Comment=Build a decision tree from a spreadsheet
Exec="$here/GiniTree" %f
Icon=$here/ginitree.svg
Categories=Science;DataVisualization;
MimeType=application/x-ginitree;
StartupWMClass=GiniTree
END

cat > "$data/mime/packages/ginitree.xml" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ginitree">
    <comment>GiniTree project</comment>
    <glob pattern="*.ginitree"/>
  </mime-type>
</mime-info>
END

update-mime-database "$data/mime"
if command -v update-desktop-database > /dev/null; then
    update-desktop-database "$data/applications"
fi
echo "GiniTree is now in your applications menu."
