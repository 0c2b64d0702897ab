"""The Figures tab: the open result's figures, fetched from the backend one at a time."""

from __future__ import annotations

from typing import Any

from pymol.Qt import QtCore, QtGui, QtWidgets

from .. import session
from ..backend import backend

Qt = QtCore.Qt


class Picture(QtWidgets.QWidget):
    """An image that takes the room it is given."""

    def __init__(self, parent: Any = None) -> None:
        super().__init__(parent)
        self.image = QtGui.QImage()

    def show_image(self, image: Any) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: Any) -> None:
        if not self.image.isNull():
            density = self.devicePixelRatioF()
            fitted = self.image.scaled(
                self.size() * density,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            fitted.setDevicePixelRatio(density)
            painter = QtGui.QPainter(self)
            painter.drawImage(0, 0, fitted)
            painter.end()


class FiguresTab(QtWidgets.QWidget):
    def __init__(self, panel: Any) -> None:
        super().__init__()
        self._panel = panel
        self._result: dict[str, Any] = {}
        self.names, self.picture = QtWidgets.QComboBox(), Picture()
        self.caption = QtWidgets.QLabel("Open or compute a result first.", wordWrap=True)
        self.caption.setTextFormat(Qt.TextFormat.PlainText)
        self.enlarge = QtWidgets.QPushButton("Enlarge")
        grid = QtWidgets.QGridLayout(self)
        grid.addWidget(self.names, 0, 0)
        grid.addWidget(self.enlarge, 0, 1)
        grid.addWidget(self.caption, 1, 0, 1, 2)
        grid.addWidget(self.picture, 2, 0, 1, 2)
        grid.setRowStretch(2, 1)
        grid.setColumnStretch(0, 1)
        self.names.currentIndexChanged.connect(lambda *_: self._fetch())
        self.enlarge.clicked.connect(lambda *_: self._enlarge())

    def refresh(self) -> None:
        self.enlarge.setEnabled(not self.picture.image.isNull())
        if session.view.result is not self._result:
            self._result = session.view.result
            self.names.clear()
            self.names.addItems([figure["name"] for figure in self._result.get("figures", ())])

    def _fetch(self) -> None:
        self.picture.show_image(QtGui.QImage())
        result, place = self._result, self.names.currentIndex()
        self.caption.setText(result["figures"][place]["caption"] if place >= 0 else "")
        if place < 0:
            return
        name = result["figures"][place]["name"]

        def arrived(answer: Any) -> None:
            if result is self._result and place == self.names.currentIndex():
                self.picture.show_image(QtGui.QImage.fromData(answer.attachments[0]))

        self._panel.run(
            "Drawing a figure",
            lambda: backend.request("figure", result=result["result"], name=name),
            then=arrived,
        )

    def _enlarge(self) -> None:
        large = Picture(self)
        large.setWindowFlags(Qt.WindowType.Window)
        large.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        large.setWindowTitle(f"{self._result['name']}: {self.names.currentText()}")
        large.show_image(self.picture.image)
        large.resize(large.image.size().scaled(1100, 850, Qt.AspectRatioMode.KeepAspectRatio))
        large.show()
