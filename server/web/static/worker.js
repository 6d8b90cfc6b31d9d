// Android shows a notification only through a service worker. This one caches nothing and sees no request.

addEventListener("notificationclick", (event) => {
  event.notification.close();
  const { data: address } = event.notification;
  const pages = clients.matchAll({ type: "window", includeUncontrolled: true });
  event.waitUntil(
    pages.then((all) => all.find(({ url }) => url === address) ?? all[0]).then(
      (page) => page?.focus() ?? clients.openWindow(address),
    ),
  );
});
