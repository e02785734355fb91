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


class Canvas(Plot):
    """An empty matplotlib `figure`, 360 points wide. In Jupyter it shows itself.

    Text is always plain: a `$` is a dollar sign.
    """

    def __init__(self, height: float = 250) -> None:
        super().__init__(Figure(figsize=(style.WIDTH / 72, height / 72), facecolor="none"))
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
        return super().data() if all(axes.axison for axes in self._figure.axes) else None

    def render(self, *, png: bool = False) -> Picture:
        """Finish the figure. A character that the fonts lack is an error."""
        with style.styled():
            self._finish()
            picture = self._picture(png)
        picture.themed = not reading.has_colour_scale(self._figure)
        return picture

    def _repr_svg_(self) -> str:
        # Jupyter's dark theme does not invert figures, so there they carry their own paper.
        return Canvas.render(self).svg.replace("<svg ", f'<svg style="background:{style.PAPER}" ', 1)

    def _box(
        self, left: float, bottom: float, width: float, height: float
    ) -> tuple[float, float, float, float]:
        across, up = 72 * self._figure.get_size_inches()
        return left / across, bottom / up, width / across, height / up

    def _finish(self) -> None:
        """Bring what was drawn straight on the axes into the style."""
        for axes in self._figure.axes:
            for axis in axes.xaxis, axes.yaxis:
                if isinstance(axis.get_major_formatter(), LogFormatter):
                    axis.set_major_formatter(Ticks())
                    axis.set_minor_formatter(NullFormatter())
            legend = axes.get_legend()
            labels = [
                axes.title,
                axes.xaxis.label,
                axes.yaxis.label,
                *(legend.findobj(Text) if legend else []),
            ]
            for text in *axes.texts, *labels, *self._figure.texts:
                text.set(fontfamily=style.FONTS, parse_math=False)
