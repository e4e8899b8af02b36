package repro.lesson;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import repro.base.Clock;
import repro.base.Failure;

/**
 * Makes a notebook's Stop end all that was asked for. The kernel alone would only interrupt the statement that is
 * running, which does nothing while it compiles, between two cells, or to a loop that never waits.
 */
public final class StopButton {
    private final Runnable interrupt;
    private final BooleanSupplier waiting;
    private boolean pressed;
    private boolean running;

    /**
     * Both are the kernel's.
     *
     * @param interrupt interrupts the statement that is running, if there is one
     * @param waiting whether another request is in the queue
     */
    public StopButton(Runnable interrupt, BooleanSupplier waiting) {
        this.interrupt = interrupt;
        this.waiting = waiting;
    }

    /** Runs a cell, unless it was in the queue when the button was pressed. */
    public Object run(Supplier<Object> cell) {
        try {
            begin();
            return cell.get();
        } finally {
            // This comes before the cell's reply, so whatever is sent in answer to that is run.
            if (end()) {
                Lab.closeUnlessIn(List::of);
            }
        }
    }

    /** Holds the button down until the cell has ended. {@code thenDrain} has the kernel call {@link #drain} next. */
    public void press(Runnable thenDrain) {
        synchronized (this) {
            pressed = true;
        }
        thenDrain.run();
        while (interrupted()) {
            Clock.sleep(0.02);
        }
    }

    /** Has the kernel answer all that is in its queue, and lets go of the button. */
    public void drain(Runnable answerOne) {
        while (held()) {
            answerOne.run();
        }
    }

    /** A cell's class, with a {@link #check} before each jump and each return, as from a stream's lambda. */
    public static byte[] stoppable(byte[] compiled) {
        // The call leaves the stack as it is, so the old frames hold. New ones would need the classes of other cells.
        ClassFile files = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
        return files.transformClass(files.parse(compiled), ClassTransform.transformingMethods((method, part) -> {
            if (part instanceof CodeModel code) {
                method.withCode(copy -> addChecks(code, copy));
            } else {
                method.with(part);
            }
        }));
    }

    public static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw Failure.interrupted();
        }
    }

    private static void addChecks(CodeModel code, CodeBuilder copy) {
        code.forEach(element -> {
            if (element instanceof BranchInstruction || element instanceof ReturnInstruction) {
                copy.invokestatic(ClassDesc.of(StopButton.class.getName()), "check", ConstantDescs.MTD_void);
            }
            copy.with(element);
        });
        code.findAttribute(Attributes.stackMapTable())
                .ifPresent(frames -> copy.with(StackMapTableAttribute.of(frames.entries())));
    }

    private synchronized void begin() {
        if (pressed) {
            throw Mistake.stopped();
        }
        running = true;
    }

    /** Whether the cell was stopped. */
    private synchronized boolean end() {
        boolean stopped = pressed;
        running = false;
        held();
        return stopped;
    }

    /** The button stays down for as long as the queue has not been empty. */
    private synchronized boolean held() {
        pressed = pressed && waiting.getAsBoolean();
        return pressed;
    }

    private synchronized boolean interrupted() {
        if (pressed && running) {
            interrupt.run();
        }
        return pressed && running;
    }
}
