//SOURCES Exercise.java
//SOURCES Expect.java
//SOURCES Handouts.java
//SOURCES Jupyter.java
//SOURCES Lab.java
//SOURCES Lesson.java
//SOURCES LessonCheck.java
//SOURCES LessonStep.java
//SOURCES Mistake.java
//SOURCES Notebooks.java
//SOURCES Quote.java
//SOURCES Show.java
//SOURCES StopButton.java
//FILES repro/lesson/requirements.txt=requirements.txt repro/lesson/startup.jsh=startup.jsh
//FILES repro/lesson/kernel.py=kernel.py
//FILES repro/lesson/player.py=player.py
//FILES notebooks/1-tokens-a-second.ipynb=../../notebooks/1-tokens-a-second.ipynb
//FILES notebooks/2-is-the-gpu-busy.ipynb=../../notebooks/2-is-the-gpu-busy.ipynb
//FILES notebooks/3-when-does-the-listener-hear-it.ipynb=../../notebooks/3-when-does-the-listener-hear-it.ipynb
//FILES notebooks/4-did-the-patch-win.ipynb=../../notebooks/4-did-the-patch-win.ipynb
//FILES notebooks/5-run-it-yourself.ipynb=../../notebooks/5-run-it-yourself.ipynb
//FILES notebooks/6-how-benchmarks-lie.ipynb=../../notebooks/6-how-benchmarks-lie.ipynb
//FILES notebooks/7-check-a-number-from-the-internet.ipynb=../../notebooks/7-check-a-number-from-the-internet.ipynb
//FILES notebooks/8-how-much-traffic-can-it-take.ipynb=../../notebooks/8-how-much-traffic-can-it-take.ipynb
//FILES notebooks/9-what-can-this-card-do.ipynb=../../notebooks/9-what-can-this-card-do.ipynb
//FILES notebooks/data/sweep.json=../../notebooks/data/sweep.json
//FILES notebooks/data/class/16-bit.json=../../notebooks/data/class/16-bit.json
//FILES notebooks/data/class/16-bit-short-context.json=../../notebooks/data/class/16-bit-short-context.json
//FILES notebooks/data/class/8-bit.json=../../notebooks/data/class/8-bit.json
//FILES notebooks/data/class/4-bit.json=../../notebooks/data/class/4-bit.json
//FILES notebooks/solutions.md=../../notebooks/solutions.md

/** The notebooks: setting up JupyterLab, checking the lessons, and the helpers that their cells use. */
@NullMarked
package repro.lesson;

import org.jspecify.annotations.NullMarked;
