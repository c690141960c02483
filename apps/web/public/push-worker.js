// Shows what the server pushes while no page is open. It handles no request, and keeps nothing.

addEventListener("push", (event) => {
  const { title, body, path } = event.data.json();
  event.waitUntil(
    registration.showNotification(title, { body, icon: "/icon.svg", tag: path, renotify: true, data: path }),
  );
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(clients.openWindow(event.notification.data));
});
