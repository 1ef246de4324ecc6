set -e; cd "$1"; rm -f db.sqlite3
[ -d venv ] || { python3 -m venv venv; venv/bin/pip install django-machina==1.3.1 "django<5"; }
venv/bin/python "$(dirname "$0")/django_sites.py" machina "$2"
