; Smooth lines, after Xiaolin Wu.
;
; A line advances one pixel at a time along its longer axis. On the other axis it
; usually falls between two pixels, and they share its brightness: the nearer one
; gets more. The palette must be one ramp, from black up.

%ifndef LINE_INC
%define LINE_INC

%include "lib/clamp.inc"
%include "lib/pages.inc"

struc tip
        .x:             resw 1
        .y:             resw 1
        .brightness:    resw 1          ; 0 to 127
endstruc

        section .text

; draw_line: draws on the hidden page, as far as the line is on the screen. Its
; brightness fades from one end's to the other's.
;   In:       `line_from` and `line_to`
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
draw_line:
        mov     es, [hidden_page]
        mov     si, line_from
        mov     di, line_to
        mov     bx, tip.x
        call    line_extent
        mov     cx, ax
        mov     bx, tip.y
        call    line_extent
        mov     word [line_plotter], plot_steep
        mov     bp, tip.x    ; BX = the longer axis, BP = the other
        cmp     ax, cx
        jae     .axis_chosen
        mov     word [line_plotter], plot_shallow
        xchg    bx, bp
        mov     ax, cx
.axis_chosen:
        mov     cx, ax
        mov     ax, [di + bx]
        mov     [line_last], ax
        cmp     ax, [si + bx]
        jge     .ordered
        mov     ax, [si + bx]
        mov     [line_last], ax
        xchg    si, di
.ordered:
        call    find_line_steps
        mov     al, 0
        mov     ah, [si + tip.brightness]
        mov     [line_brightness], ax
        mov     word [line_fraction], 0
        mov     bp, [si + bx]
        xor     bx, tip.x ^ tip.y
        mov     si, [si + bx]

.next:
        mov     al, [line_brightness + 1]
        mov     ch, al
        mul     byte [line_fraction + 1]
        sub     ch, ah                  ; AH = the share of the second pixel
        push    ax
        call    [line_plotter]
        pop     cx
        inc     si
        call    [line_plotter]
        dec     si

        mov     ax, [brightness_step]
        add     [line_brightness], ax
        mov     ax, [line_slope]
        add     [line_fraction], ax
        adc     si, [line_slope + 2]
        inc     bp
        cmp     bp, [line_last]
        jle     .next
        ret

; line_extent: the distance between the two ends along one axis.
;   In:       SI and DI = the ends, BX = the axis
;   Out:      AX = the distance
line_extent:
        mov     ax, [di + bx]
        sub     ax, [si + bx]
        drop_sign ax
        ret

; find_line_steps: sets what one pixel along the line adds to the shorter axis
; and to the brightness.
;   In:       SI = the first end, DI = the last, BP = the shorter axis,
;             CX = the length along the longer one
;   Clobbers: AX, CX, DX
find_line_steps:
        cmp     cx, 1
        adc     cx, 0                   ; a line of one pixel divides by 1
        mov     al, 0
        mov     ah, [di + tip.brightness]
        sub     ah, [si + tip.brightness]
        cwd
        idiv    cx
        mov     [brightness_step], ax

        ; The slope is from -1 to 1. Adding the length keeps it positive for DIV,
        ; and rounding up makes the line arrive on its last pixel, not just short.
        mov     ax, [di + bp]
        sub     ax, [si + bp]
        add     ax, cx
        xor     dx, dx
        div     cx
        dec     ax
        mov     [line_slope + 2], ax
        mov     ax, cx
        dec     ax
        div     cx
        mov     [line_slope], ax
        ret

; plot_steep, plot_shallow: brighten a pixel of a line that runs mostly down, or
; mostly across.
;   In:       BP = its place on the longer axis, SI = on the shorter;
;             CH = the brightness; ES = the page
;   Clobbers: AX, BX, CL, DX, DI
plot_steep:
        mov     bx, si
        mov     ax, bp
        jmp     brighten_pixel
plot_shallow:
        mov     bx, bp
        mov     ax, si
        ; continues in brighten_pixel

; brighten_pixel: sets a pixel, unless it is brighter already or off the screen.
; So where lines cross, the faint rim of one cannot cut the other.
;   In:       BX = x, AX = y, CH = the brightness, ES = the page
;   Clobbers: AX, CL, DX, DI
brighten_pixel:
        cmp     bx, SCREEN_WIDTH        ; unsigned, so negative is outside too
        jae     .done
        cmp     ax, SCREEN_HEIGHT
        jae     .done
        call    select_readable_pixel
        cmp     ch, [es:di]
        jbe     .done
        mov     [es:di], ch
.done:
        ret

        section .bss

line_from:      resb tip_size
line_to:        resb tip_size

line_plotter:   resw 1
line_last:      resw 1
line_slope:     resd 1                  ; 16 bits of fraction
line_fraction:  resw 1
line_brightness: resw 1                 ; 8 bits of fraction
brightness_step: resw 1

%endif
