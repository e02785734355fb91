"""A matplotlib figure in the site's style."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, NullFormatter

from mathnotes.exhibits.picture import Picture
from mathnotes.exhibits.table import Table
from mathnotes.figures import reading, style
from mathnotes.figures.plot import Plot
from mathnotes.figures.ticks import Ticks

POINTS_PER_INCH = 72


class Canvas(Plot):
    """An empty matplotlib `figure`, 360 points wide. In Jupyter it shows itself.

    Text is always plain: a `$` is a dollar sign.
    """

    def __init__(self, height: float = 250) -> None:
        inches = (style.WIDTH / POINTS_PER_INCH, height / POINTS_PER_INCH)
        super().__init__(Figure(figsize=inches, facecolor="none"))
        self.height = height

    def add_axes(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """Styled axes, placed in points from the lower left corner."""
        with style.styled():
            return self.figure.add_axes(self._box(left, bottom, width, height))

    def add_sheet(self) -> Axes:
        """Bare axes over the whole canvas, measured in points from its upper left corner."""
        sheet = self.add_axes(0, 0, style.WIDTH, self.height)
        sheet.set(xlim=(0, style.WIDTH), ylim=(self.height, 0))
        sheet.set_axis_off()
        return sheet

    def data(self) -> Table | None:
        """What was drawn, where the canvas knows it. The lines on a sheet are a drawing, not data."""
        has_sheet = any(not axes.axison for axes in self._figure.axes)
        if has_sheet:
            return None
        return super().data()

    def render(self, *, png: bool = False) -> Picture:
        """Finish the figure. A character that the fonts lack is an error."""
        with style.styled():
            self._finish()
            picture = self._picture(png=png)
        picture.themed = not reading.has_colour_scale(self._figure)
        return picture

    def _repr_svg_(self) -> str:
        # Jupyter's dark theme does not invert figures, so there they carry their own paper.
        svg = Canvas.render(self).svg
        return svg.replace("<svg ", f'<svg style="background:{style.PAPER}" ', 1)

    def _box(
        self, left: float, bottom: float, width: float, height: float
    ) -> tuple[float, float, float, float]:
        """Convert a box in points to fractions of the figure, which is how matplotlib places axes."""
        figure_width, figure_height = self._size()
        return left / figure_width, bottom / figure_height, width / figure_width, height / figure_height

    def _size(self) -> tuple[float, float]:
        """The figure's width and height in points."""
        width, height = POINTS_PER_INCH * self._figure.get_size_inches()
        return width, height

    def _resize(self, width: float, height: float) -> None:
        """Set the figure's size in points."""
        self._figure.set_size_inches(width / POINTS_PER_INCH, height / POINTS_PER_INCH)

    def _finish(self) -> None:
        """Apply the style to what was drawn directly on the axes."""
        for axes in self._figure.axes:
            _restyle_log_ticks(axes)
            for text in _texts(axes) + self._figure.texts:
                text.set(fontfamily=style.FONTS, parse_math=False)


def _restyle_log_ticks(axes: Axes) -> None:
    """matplotlib labels a logarithmic axis with formulas, but a Canvas has only plain text."""
    for axis in axes.xaxis, axes.yaxis:
        if isinstance(axis.get_major_formatter(), LogFormatter):
            axis.set_major_formatter(Ticks())
            axis.set_minor_formatter(NullFormatter())


def _texts(axes: Axes) -> list[Text]:
    texts = [*axes.texts, axes.title, axes.xaxis.label, axes.yaxis.label]
    legend = axes.get_legend()
    if legend:
        texts += legend.findobj(Text)
    return texts
