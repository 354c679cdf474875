"""Makes every request the admin's, so that no explorer can sign out or lock itself out."""

from django.contrib.auth.models import User


def middleware(respond):
    def as_admin(request):
        admin, _ = User.objects.get_or_create(username="admin")
        admin.is_active = admin.is_staff = admin.is_superuser = True
        request.user = admin
        return respond(request)

    return as_admin
