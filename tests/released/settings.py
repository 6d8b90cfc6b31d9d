"""The settings that a server would start with, as JSON would hold them."""

from server.settings_sources import load_settings


def setting_values(flags):
    settings = load_settings(flags)
    password = settings.password and settings.password.get_secret_value()
    return settings.model_dump(mode="json", exclude={"home"}) | {"password": password}
