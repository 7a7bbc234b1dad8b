; Bit 0 of the status port rises once for each visible line.

        org     100h
%include "video.inc"

; expect_lines MODE, LINES
%macro expect_lines 2
        video   %1
        await   RETRACE
        call    count_lines
        expect  cx, %2
%endmacro

        cli
        expect_lines 13h, 400
        expect_lines 10h, 350
        expect_lines 12h, 480
        expect_lines 03h, 400
        pass

; Returns in CX the lines of the next whole frame. Clobbers AX, DX.
count_lines:
        await   RETRACE
        xor     cx, cx
.top:   in      al, dx
        test    al, OUTSIDE_PICTURE
        jnz     .top
.line:  in      al, dx
        test    al, OUTSIDE_PICTURE
        jz      .line
        inc     cx
.gap:   in      al, dx
        test    al, OUTSIDE_PICTURE
        jz      .line
        test    al, RETRACE
        jz      .gap
        ret
