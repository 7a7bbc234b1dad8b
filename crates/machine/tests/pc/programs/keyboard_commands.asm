; Commands to the keyboard and its controller.

        org     100h
%macro expect_answer 1
%%wait: in      al, 64h
        test    al, 1
        jz      %%wait
        expect_port 60h, %1
%endmacro
        cli
        outb    60h, 0EDh
        expect_answer 0FAh
        outb    60h, 7
        expect_answer 0FAh                      ; the lights
        outb    60h, 0EEh
        expect_answer 0EEh
        outb    64h, 0ADh
        outb    64h, 20h
        expect_answer 55h
        outb    60h, 0F4h
        spin    5000
        expect_port 64h, 1Ch                    ; nothing comes while it is off
        outb    64h, 0AEh
        expect_answer 0FAh
        pass
