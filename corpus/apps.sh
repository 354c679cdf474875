# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # The script "subject" sets and reads these variables.
# Real apps with a server, for the corpus, in the form of bench/subjects/recipes.sh:
#   SUBJECTS=$PWD/corpus/apps.sh bench/subjects/subject alone NAME PORT
# The explorer clicks everything, so whatever runs commands or fetches addresses is off.

password=corpus-pass-1

from_pypi() { python3 -m venv venv && venv/bin/pip install -q "$@"; }
from_npm() { npm install --silent --no-audit --no-fund --ignore-scripts --prefix . "$@"; }
await() { curl -fs --noproxy 127.0.0.1 --retry 60 --retry-delay 1 --retry-all-errors -o /dev/null "http://127.0.0.1:$backend$1"; }

# Serves a Django site with the user admin. Its arguments are Python: more settings, more URLs, and code that adds data.
django_site() {
  local manage=(venv/bin/python "$data/manage.py")
  venv/bin/django-admin startproject site1 "$data"
  printf '%s\n' 'EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"' "$1" >>"$data/site1/settings.py"
  echo "$2" >>"$data/site1/urls.py"
  "${manage[@]}" migrate -v0
  DJANGO_SUPERUSER_PASSWORD=$password "${manage[@]}" createsuperuser --noinput --username admin --email admin@example.invalid
  "${manage[@]}" shell -v0 -c "$3"
  "${manage[@]}" runserver "127.0.0.1:$backend" --noreload &
}

# Apache-2.0. Visitors cannot write their own SQL.
install_datasette() { from_pypi datasette==0.65.5; }
start_datasette() {
  venv/bin/python - "$data/shop.db" <<'PY'
import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db:
    db.executescript("""create table products (id integer primary key, name text, price real);
        create table orders (id integer primary key, product references products(id), status text, day text);
        insert into products values (1, 'Kettle', 30), (2, 'Lamp', 45), (3, 'Chair', 80);""")
    db.executemany("insert into orders values (?, ?, ?, ?)",
        [(i, i % 3 + 1, ["paid", "sent"][i % 2], f"2025-03-{i:02}") for i in range(1, 29)])
PY
  venv/bin/datasette -i "$data/shop.db" -h 127.0.0.1 -p "$backend" --setting default_allow_sql off --setting default_page_size 10 &
}

# MIT. Read-only, because a ledger can name Python modules to load. The query command that writes a file is off.
install_fava() { from_pypi fava==1.30.16; }
start_fava() {
  venv/bin/bean-example --seed 1 --date-begin 2024-01-01 --date-end 2025-03-01 -o "$data/books.beancount"
  venv/bin/python -c 'from fava.cli import main
from fava.core.query_shell import FavaBQLShell as Shell
Shell.do_output = Shell.noop
main()' --read-only -H 127.0.0.1 -p "$backend" "$data/books.beancount" &
}

# BSD-3-Clause, with an invitation to buy its authors a beer. It sends no mail, and looks up no exchange rates or mail domains.
user_ihatemoney="flat"
install_ihatemoney() { from_pypi ihatemoney==7.2.1; }
start_ihatemoney() {
  entry=/authenticate
  cat >"$data/settings.py" <<PY
SQLALCHEMY_DATABASE_URI = "sqlite:///$data/money.db"
SECRET_KEY = "$password"
SESSION_COOKIE_SECURE = False
MAIL_SUPPRESS_SEND = True
PY
  IHATEMONEY_SETTINGS_FILE_PATH=$data/settings.py venv/bin/python -c 'import sys, email_validator
from ihatemoney.currency_convertor import CurrencyConverter
from ihatemoney.run import create_app
email_validator.CHECK_DELIVERABILITY = False
CurrencyConverter.get_rates = lambda self: dict.fromkeys(self.get_currencies(), 1.0)
create_app().run("127.0.0.1", int(sys.argv[1]))' "$backend" &
  await /
  local post=(curl -fsS --noproxy 127.0.0.1 -o /dev/null -u "flat:$password" -d) api=http://127.0.0.1:$backend/api/projects item
  "${post[@]}" "id=flat&name=Flat&password=$password&contact_email=flat@example.com" "$api"
  for item in Ada Ben Cleo; do "${post[@]}" "name=$item" "$api/flat/members"; done
  for item in Rent Bread Paint; do
    "${post[@]}" "what=$item&date=2025-03-01&amount=42&payer=1&payed_for=2&payed_for=3&bill_type=Expense" "$api/flat/bills"
  done
}

# MIT. It has no relay. Its SMTP server takes any free port.
install_maildev() { # / answers 404 to curl, and /index.html lacks the base that / has
  from_npm maildev@3.0.0
  sed -i 's#<head>#&<base href="/">#' node_modules/@maildev/ui/dist/index.html
}
start_maildev() {
  entry=/index.html
  local subject smtp
  for subject in Welcome "Your order" "Weekly news"; do
    printf 'From: shop@example.invalid\r\nTo: ada@example.invalid\r\nSubject: %s\r\nContent-Type: text/html\r\n\r\n<h1>%s</h1>\r\n' \
      "$subject" "$subject" >"$data/${subject// /}.eml"
  done
  smtp=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  node_modules/.bin/maildev --ip 127.0.0.1 --smtp "$smtp" --web-ip 127.0.0.1 --web "$backend" --mail-directory "$data" &
}

# MIT. No language model is configured.
install_optuna() { from_pypi optuna-dashboard==0.21.0 optuna==5.0.0; }
start_optuna() {
  venv/bin/python - "sqlite:///$data/studies.db" <<'PY'
import optuna, sys
for name in "bowl", "valley":
    study = optuna.create_study(storage=sys.argv[1], study_name=name, sampler=optuna.samplers.RandomSampler(1))
    study.optimize(lambda trial: trial.suggest_float("x", -5, 5) ** 2 + trial.suggest_int("y", 0, 9), n_trials=12)
PY
  venv/bin/optuna-dashboard --quiet --host 127.0.0.1 --port "$backend" "sqlite:///$data/studies.db" &
}

# GPL-3.0. It has no hooks, and reads no config file of the machine's.
user_radicale="admin"
install_radicale() { from_pypi radicale==3.9.0; }
start_radicale() {
  echo "admin:$password" >"$data/users"
  venv/bin/radicale --config '' --hosts "127.0.0.1:$backend" --storage-filesystem-folder "$data/store" \
    --auth-type htpasswd --auth-htpasswd-filename "$data/users" --auth-htpasswd-encryption plain &
  await /
  curl -fsS --noproxy 127.0.0.1 -u "admin:$password" -X MKCALENDAR "http://127.0.0.1:$backend/admin/{home,work}/"
}

# BSD-3-Clause.
user_sqladmin="admin"
install_sqladmin() { from_pypi 'sqladmin[full]==0.32.0' 'sqlalchemy[asyncio]==2.1.10' starlette==1.11.2 uvicorn==0.54.0; }
start_sqladmin() {
  entry=/admin/
  venv/bin/python - "$data" "$backend" "$password" <<'PY' &
import sys, sqlalchemy as sa, uvicorn
from sqladmin import Admin, ModelView
from sqladmin.authentication import AuthenticationBackend
from sqlalchemy.orm import Session, declarative_base, relationship
from starlette.applications import Starlette
data, port, password = sys.argv[1:]
Base, engine, app = declarative_base(), sa.create_engine(f"sqlite:///{data}/books.db"), Starlette()
class Author(Base):
    __tablename__ = "authors"
    id, name = sa.Column(sa.Integer, primary_key=True), sa.Column(sa.String(80))
    def __str__(self): return self.name or ""
class Book(Base):
    __tablename__ = "books"
    id, name = sa.Column(sa.Integer, primary_key=True), sa.Column(sa.String(80))
    published, in_stock = sa.Column(sa.Date), sa.Column(sa.Boolean, default=True)
    author_id, author = sa.Column(sa.ForeignKey("authors.id")), relationship(Author)
class SignIn(AuthenticationBackend):
    async def login(self, request):
        form = await request.form()
        request.session["in"] = (form["username"], form["password"]) == ("admin", password)
        return request.session["in"]
    async def logout(self, request): return request.session.pop("in", True)
    async def authenticate(self, request): return request.session.get("in", False)
Base.metadata.create_all(engine)
with Session(engine) as session, session.begin():
    session.add_all(Book(name=f"Volume {i}", author=Author(name=f"Author {i}")) for i in range(1, 26))
admin = Admin(app, engine, authentication_backend=SignIn(password))
for table in Author, Book:
    class View(ModelView, model=table):
        column_list, column_searchable_list, column_sortable_list = "__all__", ["name"], ["id", "name"]
    admin.add_view(View)
uvicorn.run(app, host="127.0.0.1", port=int(port))
PY
}

# Apache-2.0. Without --load_fast false, it starts a second server.
install_tensorboard() { from_pypi tensorboard==2.21.0; }
start_tensorboard() {
  venv/bin/python - "$data" <<'PY'
import sys
from tensorboard.summary import Writer
for rate, run in enumerate(["train", "test"], 1):
    writer = Writer(f"{sys.argv[1]}/{run}")
    for step in range(1, 40):
        writer.add_scalar("loss", rate / step, step)
        writer.add_scalar("accuracy", step / (step + rate), step)
    writer.close()
PY
  venv/bin/tensorboard --logdir "$data" --load_fast false --host 127.0.0.1 --port "$backend" &
}

# MIT. Django's admin, redrawn with Tailwind and Alpine.
user_unfold="admin"
install_unfold() { from_pypi django-unfold==0.91.0 django==5.2.7; }
start_unfold() {
  entry=/admin/
  django_site 'INSTALLED_APPS.insert(0, "unfold")' '
from django.contrib.auth import admin as auth, models
from unfold import forms
from unfold.admin import ModelAdmin
class Users(auth.UserAdmin, ModelAdmin):
    form, add_form, change_password_form = forms.UserChangeForm, forms.UserCreationForm, forms.AdminPasswordChangeForm
class Groups(auth.GroupAdmin, ModelAdmin): pass
admin.site.unregister([models.User, models.Group])
admin.site.register(models.User, Users)
admin.site.register(models.Group, Groups)
urlpatterns = [path("admin/", admin.site.urls)]' '
for name, group in ("ada", "Editors"), ("ben", "Sales"), ("cleo", "Support"):
    User.objects.create_user(name, f"{name}@example.invalid").groups.create(name=group)'
}

# MIT. It has no uplinks, audit proxy or Gravatar.
user_verdaccio="admin"
install_verdaccio() { from_npm verdaccio@6.8.0; }
start_verdaccio() {
  cat >"$data/config.yaml" <<'YML'
storage: ./storage
auth: {htpasswd: {file: ./htpasswd}}
web: {gravatar: false}
uplinks: {}
packages: {"**": {access: $all, publish: $all}}
YML
  echo "admin:{PLAIN}$password" >"$data/htpasswd"
  node_modules/.bin/verdaccio --config "$data/config.yaml" --listen "127.0.0.1:$backend" &
  await /
  local item
  for item in cart checkout search; do
    curl -fsS --noproxy 127.0.0.1 -o /dev/null -u "admin:$password" -X PUT --json @- "http://127.0.0.1:$backend/$item" <<JS
{"name": "$item", "dist-tags": {"latest": "1.0.0"}, "_attachments": {"$item-1.0.0.tgz": {"data": "aGkK", "length": 3}},
 "versions": {"1.0.0": {"name": "$item", "version": "1.0.0", "description": "The shop's $item", "license": "MIT", "keywords": ["shop"],
  "readme": "# The $item", "dependencies": {"cart": "1"}, "dist": {"tarball": "http://127.0.0.1:$backend/$item/-/$item-1.0.0.tgz"}}}}
JS
  done
}

# GPL-3.0. django-wiki.
user_wiki="admin"
install_wiki() { from_pypi wiki==0.13.0 django==5.2.7; }
start_wiki() {
  entry=/_accounts/login/
  django_site '
INSTALLED_APPS += ["django.contrib.sites", "django.contrib.humanize", "django_nyt", "mptt", "sekizai", "sorl.thumbnail", "wiki",
    "wiki.plugins.attachments", "wiki.plugins.help", "wiki.plugins.macros"]
TEMPLATES[0]["OPTIONS"]["context_processors"].append("sekizai.context_processors.sekizai")
SITE_ID, MEDIA_ROOT, MEDIA_URL, LOGIN_REDIRECT_URL = 1, BASE_DIR / "media", "/media/", "/"' '
from django.urls import include
urlpatterns = [path("notifications/", include("django_nyt.urls")), path("", include("wiki.urls"))]' '
root = URLPath.create_root(title="Handbook", content="See [travel](/travel/) and [holidays](/holidays/).")
for slug in "travel", "holidays":
    URLPath.create_urlpath(root, slug, title=slug.title(), content="## Rules\n\n* Ask first.\n* Keep receipts.")'
}
