set -e; cd "$1"; rm -f db.sqlite3
[ -d venv ] || { python3 -m venv venv; venv/bin/pip install django-oscar==4.2.1 sorl-thumbnail whoosh; }
venv/bin/python "$(dirname "$0")/django_sites.py" oscar "$2"
